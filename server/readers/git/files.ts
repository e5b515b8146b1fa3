/** The files of a configured repository. Commits and blobs never change, so they are kept. */
import { limitAsync, mapValues } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import { oncePer } from '@/lib/base/collections';
import type { Files } from '@/lib/features/git/documents';
import { obstacle } from '@/lib/features/git/obstacle';
import type { Repository } from '@/lib/features/git/repository';
import { toForgeError } from './error';
import type { Forge, TreeEntry } from './forge';
import { gitea } from './gitea';
import { github } from './github';
import { gitlab } from './gitlab';

const PARALLEL_READS = 8;
const CACHED_BYTES = 16 * 2 ** 20;
const SYMBOLIC_LINK = '120000';

type Call = (...parameters: unknown[]) => Promise<unknown>;

export const forgeOf = oncePer((repository: Repository): Forge => {
  const calls = { github, gitlab, gitea }[repository.forge](repository) as unknown as Record<
    keyof Forge,
    Call
  >;
  const worded =
    (call: Call): Call =>
    (...parameters) =>
      call(...parameters).catch((error: unknown) => Promise.reject(toForgeError(error, repository)));
  return mapValues(calls, worded) as unknown as Forge;
});

const cachesOf = oncePer((repository: Repository) => {
  const forge = forgeOf(repository);
  const readBlob = limitAsync((sha: string) => forge.blob(sha), PARALLEL_READS);
  return {
    trees: new LRUCache<string, TreeEntry[]>({
      max: 4,
      fetchMethod: (commit) => forge.treeAt(commit),
      ignoreFetchAbort: true,
    }),
    blobs: new LRUCache<string, string>({
      maxSize: CACHED_BYTES,
      sizeCalculation: ({ length }) => length + 1,
      fetchMethod: async (sha) => Buffer.from(await readBlob(sha), 'base64').toString(),
      ignoreFetchAbort: true,
    }),
  };
});

export interface CommitFiles extends Files {
  entryOf(path: string): TreeEntry | undefined;
}

export async function filesAt(repository: Repository, commit: string): Promise<CommitFiles> {
  const { trees, blobs } = cachesOf(repository);
  const tree = await trees.fetch(commit);
  if (!tree) throw obstacle('git/too-large', undefined, {});
  const entries = new Map(
    tree.filter(({ mode }) => mode !== SYMBOLIC_LINK).map((entry) => [entry.path, entry]),
  );
  return {
    entryOf: (path) => entries.get(path),
    list: (folder) =>
      Promise.resolve([...entries.keys()].filter((path) => folder === '.' || path.startsWith(`${folder}/`))),
    async read(path) {
      const entry = entries.get(path);
      return entry && blobs.fetch(entry.sha);
    },
  };
}
