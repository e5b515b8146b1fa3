/** What Nodedeck needs of GitHub, GitLab and Gitea, for one repository. */
import type { FileEdit } from '@/lib/features/git/documents';

export interface TreeEntry {
  path: string;
  sha: string;
  mode: string;
}

export interface PullRequest {
  number: number;
  state: 'open' | 'merged' | 'closed';
}

export interface Commit {
  /** The branch that it starts from, and that branch's head when the files were read. */
  base: string;
  parent: string;
  branch: string;
  message: string;
  /** `entry` is missing for a new file. */
  edits: (FileEdit & { entry?: TreeEntry })[];
}

/** Every method rejects with a `ForgeError`. */
export interface Forge {
  defaultBranch(): Promise<string>;
  /** Nothing if there is no such branch. */
  headOf(branch: string): Promise<string | undefined>;
  /** Every file. Nothing if there are more than the forge lists. */
  treeAt(commit: string): Promise<TreeEntry[] | undefined>;
  /** In base64. */
  blob(sha: string): Promise<string>;
  /** Makes the commit and its new branch. */
  commit(commit: Commit): Promise<void>;
  findRequest(base: string, branch: string): Promise<PullRequest | undefined>;
  getRequest(number: number): Promise<PullRequest>;
  openRequest(request: { base: string; branch: string; title: string; body: string }): Promise<PullRequest>;
}

export const TIMEOUT_MS = 20_000;
export const MOST_FILES = 20_000;
