import { z } from 'zod';
import type { Repository } from '@/lib/features/git/repository';
import { unlessMissing } from './error';
import { MOST_FILES, type Forge, type TreeEntry } from './forge';
import { clientFor, commonCalls, toPullRequest } from './github';

const branchSchema = z.object({ commit: z.object({ id: z.string() }) });
const requestSchema = z.object({ number: z.number(), state: z.string(), merged_at: z.string().nullish() });
const treeSchema = z.object({
  total_count: z.number(),
  tree: z
    .array(z.object({ path: z.string(), sha: z.string(), mode: z.string(), type: z.string() }))
    .nullable(),
});

export function gitea(repository: Repository): Forge {
  const client = clientFor(repository, '/api/v1');
  const { request, ...own } = client;
  async function get<Value>(
    path: string,
    schema: z.ZodType<Value>,
    parameters: object,
  ): Promise<Value | undefined> {
    const answer = await request(`GET /repos/{owner}/{repo}/${path}`, { ...own, ...parameters }).catch(
      unlessMissing,
    );
    return answer && schema.parse(answer.data);
  }
  return {
    ...commonCalls(client),
    headOf: async (branch) => (await get('branches/{branch}', branchSchema, { branch }))?.commit.id,
    async treeAt(commit) {
      const entries: (TreeEntry & { type: string })[] = [];
      for (let page = 1; ; page++) {
        const answer = await get('git/trees/{commit}', treeSchema, { commit, recursive: true, page });
        if (!answer || answer.total_count > MOST_FILES) return undefined;
        entries.push(...(answer.tree ?? []));
        if (!answer.tree?.length || entries.length >= answer.total_count)
          return entries.filter(({ type }) => type === 'blob');
      }
    },
    // Gitea commits on the branch as it is now, and refuses if one of the files has changed.
    async commit({ base, branch, message, edits }) {
      const files = edits.map(({ path, after, entry }) => ({
        path,
        sha: entry?.sha,
        operation: after === undefined ? 'delete' : entry ? 'update' : 'create',
        content: Buffer.from(after ?? '').toString('base64'),
      }));
      await request('POST /repos/{owner}/{repo}/contents', {
        ...own,
        branch: base,
        new_branch: branch,
        message,
        files,
      });
    },
    async findRequest(base, branch) {
      const found = await get('pulls/{base}/{branch}', requestSchema, { base, branch });
      return found && toPullRequest(found);
    },
  };
}
