/** The repositories that Nodedeck may write to. A cluster object can only choose among them. */
import { z } from 'zod';

export const repositorySchema = z.object({
  /** Forgejo has Gitea's API. */
  forge: z.enum(['github', 'gitlab', 'gitea']),
  /** Its web address, without `.git`. */
  url: z.string(),
  token: z.string(),
});

export type Repository = z.infer<typeof repositorySchema>;

/** `host/owner/name`, the same for HTTPS and SSH. It never has the credentials that an address may hold. */
export function repositoryKey(address: string): string {
  const url = URL.parse(address.trim().replace(/^(?![a-z+]+:\/\/)([^/:]+):/i, 'ssh://$1/'));
  return url
    ? `${url.hostname}${url.pathname.replace(/\/+/g, '/').replace(/(\.git)?\/?$/i, '')}`.toLowerCase()
    : 'an address that is not valid';
}

export function repositoryFor(repositories: Repository[], address: string): Repository | undefined {
  return repositories.find(({ url }) => repositoryKey(url) === repositoryKey(address));
}

export function requestUrl({ forge, url }: Repository, number: number): string {
  return `${url}/${{ github: 'pull', gitlab: '-/merge_requests', gitea: 'pulls' }[forge]}/${number}`;
}
