import { request as octokit } from '@octokit/request';
import type { Repository } from '@/lib/features/git/repository';
import { unlessMissing } from './error';
import { TIMEOUT_MS, type Forge, type PullRequest } from './forge';

/** Gitea's API follows GitHub's, so both use this client. */
export function clientFor(
  { url, token }: Repository,
  apiPath: string,
): { request: typeof octokit; owner: string; repo: string } {
  const [, site = '', owner = '', repo = ''] = /^(.+)\/([^/]+)\/([^/]+)$/.exec(url) ?? [];
  const request = octokit.defaults({
    baseUrl: site === 'https://github.com' ? 'https://api.github.com' : site + apiPath,
    headers: { authorization: `token ${token}`, 'user-agent': 'nodedeck' },
    request: {
      fetch: (address: string, init: RequestInit) =>
        fetch(address, { ...init, redirect: 'manual', signal: AbortSignal.timeout(TIMEOUT_MS) }),
    },
  });
  return { request: refusingRedirects(request), owner, repo };
}

/** Octokit takes a redirect that is not followed for an answer. */
function refusingRedirects(request: typeof octokit): typeof octokit {
  return request.defaults({
    request: {
      async hook(send: (options: unknown) => Promise<{ status: number }>, options: unknown) {
        const response = await send(options);
        if (response.status >= 300)
          throw Object.assign(new Error('The forge has redirected the request.'), { response });
        return response;
      },
    },
  });
}

export function toPullRequest({
  number,
  state,
  merged_at,
}: {
  number: number;
  state: string;
  merged_at?: string | null;
}): PullRequest {
  return { number, state: merged_at ? 'merged' : state === 'open' ? 'open' : 'closed' };
}

/** The calls that are the same on Gitea. */
export function commonCalls({
  request,
  ...own
}: ReturnType<typeof clientFor>): Pick<Forge, 'defaultBranch' | 'blob' | 'getRequest' | 'openRequest'> {
  return {
    defaultBranch: async () => (await request('GET /repos/{owner}/{repo}', own)).data.default_branch,
    blob: async (sha) =>
      (await request('GET /repos/{owner}/{repo}/git/blobs/{file_sha}', { ...own, file_sha: sha })).data
        .content ?? '',
    getRequest: async (number) =>
      toPullRequest(
        (await request('GET /repos/{owner}/{repo}/pulls/{pull_number}', { ...own, pull_number: number }))
          .data,
      ),
    openRequest: async ({ branch: head, ...rest }) =>
      toPullRequest((await request('POST /repos/{owner}/{repo}/pulls', { ...own, head, ...rest })).data),
  };
}

export function github(repository: Repository): Forge {
  const client = clientFor(repository, '/api/v3');
  const { request, ...own } = client;
  return {
    ...commonCalls(client),
    headOf: async (branch) =>
      (
        await request('GET /repos/{owner}/{repo}/git/ref/{ref}', { ...own, ref: `heads/${branch}` }).catch(
          unlessMissing,
        )
      )?.data.object.sha,
    async treeAt(commit) {
      const { data } = await request('GET /repos/{owner}/{repo}/git/trees/{tree_sha}', {
        ...own,
        tree_sha: commit,
        recursive: '1',
      });
      return data.truncated ? undefined : data.tree.filter(({ type }) => type === 'blob');
    },
    async commit({ parent, branch, message, edits }) {
      const { data: start } = await request('GET /repos/{owner}/{repo}/git/commits/{commit_sha}', {
        ...own,
        commit_sha: parent,
      });
      const entries = edits.map(({ path, after, entry }) => ({
        path,
        mode: entry?.mode === '100755' ? ('100755' as const) : ('100644' as const),
        type: 'blob' as const,
        ...(after === undefined ? { sha: null } : { content: after }),
      }));
      const { data: tree } = await request('POST /repos/{owner}/{repo}/git/trees', {
        ...own,
        base_tree: start.tree.sha,
        tree: entries,
      });
      const { data: made } = await request('POST /repos/{owner}/{repo}/git/commits', {
        ...own,
        message,
        tree: tree.sha,
        parents: [parent],
      });
      await request('POST /repos/{owner}/{repo}/git/refs', {
        ...own,
        ref: `refs/heads/${branch}`,
        sha: made.sha,
      });
    },
    async findRequest(base, branch) {
      const { data } = await request('GET /repos/{owner}/{repo}/pulls', {
        ...own,
        base,
        head: `${own.owner}:${branch}`,
        state: 'all',
      });
      return data.map(toPullRequest)[0];
    },
  };
}
