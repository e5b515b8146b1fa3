import { Branches, Commits, MergeRequests, Projects, Repositories } from '@gitbeaker/rest';
import type { Repository } from '@/lib/features/git/repository';
import { unlessMissing } from './error';
import { MOST_FILES, TIMEOUT_MS, type Forge, type PullRequest } from './forge';

const PAGE = 100;

function toPullRequest({ iid, state }: { iid: number; state: string }): PullRequest {
  return { number: iid, state: state === 'merged' || state === 'closed' ? state : 'open' };
}

export function gitlab({ url, token }: Repository): Forge {
  const { origin: host, pathname } = new URL(url);
  const project = pathname.slice(1);
  // As a bearer token it is dropped on a redirect to another host, which GitLab's own header would not be.
  const options = { host, oauthToken: token, queryTimeout: TIMEOUT_MS };
  const [repositories, requests] = [new Repositories(options), new MergeRequests(options)];
  return {
    defaultBranch: async () => String((await new Projects(options).show(project)).default_branch),
    headOf: async (branch) =>
      (await new Branches(options).show(project, branch).catch(unlessMissing))?.commit.id,
    async treeAt(ref) {
      const entries = await repositories.allRepositoryTrees(project, {
        ref,
        recursive: true,
        perPage: PAGE,
        maxPages: MOST_FILES / PAGE,
      } as { ref: string });
      return entries.length >= MOST_FILES
        ? undefined
        : entries
            .filter(({ type }) => type === 'blob')
            .map(({ path, id, mode }) => ({ path, sha: id, mode }));
    },
    blob: async (sha) => String((await repositories.showBlob(project, sha)).content),
    async commit({ parent, branch, message, edits }) {
      const actions = edits.map(({ path: filePath, after, entry }) =>
        after === undefined
          ? { action: 'delete' as const, filePath }
          : {
              action: entry ? ('update' as const) : ('create' as const),
              filePath,
              encoding: 'base64' as const,
              content: Buffer.from(after).toString('base64'),
            },
      );
      await new Commits(options).create(project, branch, message, actions, { startSha: parent });
    },
    findRequest: async (targetBranch, sourceBranch) =>
      (await requests.all({ projectId: project, sourceBranch, targetBranch })).map(toPullRequest)[0],
    getRequest: async (number) => toPullRequest(await requests.show(project, number)),
    openRequest: async ({ base, branch, title, body }) =>
      toPullRequest(
        await requests.create(project, branch, base, title, { description: body, removeSourceBranch: true }),
      ),
  };
}
