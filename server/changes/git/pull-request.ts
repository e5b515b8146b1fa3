/** One commit on a new branch, and its pull request. Any call can be repeated, also after a lost reply. */
import { RequestError } from '@/lib/kube/listing';
import { ForgeError } from '@/server/readers/git/error';
import { filesAt, forgeOf } from '@/server/readers/git/files';
import type { GitPlan } from './review';

const MOST_BRANCHES = 20;

interface Texts {
  /** The same for the same change, so that a second proposal finds the first. */
  branchStem: string;
  title: string;
  body: string;
}

async function holdsEdits({ repository, edits }: GitPlan, commit: string): Promise<boolean> {
  const files = await filesAt(repository, commit);
  return (await Promise.all(edits.map(async ({ path, after }) => (await files.read(path)) === after))).every(
    Boolean,
  );
}

/** A branch whose request has ended, or that holds something else, is left alone, and the next name is tried. */
async function open(
  plan: GitPlan,
  { branchStem, title, body }: Texts,
): Promise<{ number: number; isNew: boolean }> {
  const { repository, branch: base, head: parent, edits, files } = plan;
  const forge = forgeOf(repository);
  for (let attempt = 1; attempt <= MOST_BRANCHES; attempt++) {
    const branch = attempt === 1 ? branchStem : `${branchStem}-${attempt}`;
    const request = await forge.findRequest(base, branch);
    if (request?.state === 'open') return { number: request.number, isNew: false };
    const head = request ? undefined : await forge.headOf(branch);
    if (request ?? (head && !(await holdsEdits(plan, head)))) continue;
    if (!head)
      await forge.commit({
        base,
        parent,
        branch,
        message: title,
        edits: edits.map((edit) => ({ ...edit, entry: files.entryOf(edit.path) })),
      });
    return { number: (await forge.openRequest({ base, branch, title, body })).number, isNew: true };
  }
  throw new RequestError(
    `This change has been proposed ${MOST_BRANCHES} times. Open its pull request by hand.`,
  );
}

export function openPullRequest(plan: GitPlan, texts: Texts): Promise<{ number: number; isNew: boolean }> {
  // The write may have landed all the same, or another replica may have made it.
  return open(plan, texts).catch((error: unknown) => {
    if (!(error instanceof ForgeError && ['no-answer', 'conflict'].includes(error.cause))) throw error;
    return open(plan, texts);
  });
}
