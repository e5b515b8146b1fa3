/** `--git-repository` and `--git-token`. No error repeats a token, or an address that holds one. */
import { z } from 'zod';
import { unquoted } from '@/lib/base/text';
import { repositoryKey, type Repository } from '@/lib/features/git/repository';
import { isLoopback } from '@/server/http/auth/hosts';

const FORGES: Record<string, Repository['forge'] | undefined> = {
  github: 'github',
  'github.com': 'github',
  gitlab: 'gitlab',
  'gitlab.com': 'gitlab',
  gitea: 'gitea',
  forgejo: 'gitea',
  'codeberg.org': 'gitea',
};

export const repositoryText = z.string().transform((text, context): Omit<Repository, 'token'> => {
  const [, kind, address = ''] = /^(?:(\w+)\s*=\s*)?(.*)$/s.exec(unquoted(text)) ?? [];
  const url = URL.parse(address);
  const path = url?.pathname.replace(/(\.git)?\/*$/, '') ?? '';
  const forge = FORGES[kind?.toLowerCase() ?? url?.hostname ?? ''];
  const isSecure = url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url.hostname));
  if (!isSecure || path.split('/').length < 3)
    context.addIssue(
      'must be the https:// address of a repository, such as https://github.com/team/clusters',
    );
  else if (url.username || url.password)
    context.addIssue('must not hold a user or a token. Give the token in NODEDECK_GIT_TOKEN');
  else if (!forge)
    context.addIssue(
      'must say which forge it is. Put github=, gitlab=, gitea= or forgejo= before the address',
    );
  return forge && url ? { forge, url: url.origin + path } : z.NEVER;
});

export const tokenText = z.string().transform((text, context): { scope: string; token: string } => {
  // A token may end in "=", and never has a dot or a slash before one.
  const [, scope = '', token = ''] =
    /^(?:([^=]*[./][^=]*|localhost)=(?!=|$))?\s*(.*)$/s.exec(unquoted(text)) ?? [];
  if (!/^[!-~]+$/.test(token))
    context.addIssue('must be a token, or HOST/OWNER=TOKEN, in printable ASCII without spaces');
  return { scope: scope && repositoryKey(scope.includes('://') ? scope : `https://${scope.trim()}`), token };
});

/** The token with the longest scope that fits. One without a scope is never sent to two hosts. */
export function withTokens(
  repositories: Omit<Repository, 'token'>[],
  tokens: z.infer<typeof tokenText>[],
): Repository[] {
  const hosts = new Set(repositories.map(({ url }) => new URL(url).host));
  return repositories.map((repository) => {
    const key = repositoryKey(repository.url);
    const [best] = tokens
      .filter(({ scope }) => (scope ? `${key}/`.startsWith(`${scope}/`) : hosts.size === 1))
      .sort((a, b) => b.scope.length - a.scope.length);
    if (!best) throw new Error(`There is no token for ${key}. Add ${key}=TOKEN to NODEDECK_GIT_TOKEN.`);
    return { ...repository, token: best.token };
  });
}
