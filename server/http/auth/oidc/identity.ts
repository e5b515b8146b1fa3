import type { User } from '@/server/kube/caller';
import type { OidcSettings } from '@/server/settings';

/** A sign-in that is refused, with words that may be shown to the person. */
export class SignInError extends Error {
  override readonly name = 'SignInError';
}

type Mapping = Pick<OidcSettings, 'usernameClaim' | 'usernamePrefix' | 'groupsClaim' | 'groupsPrefix'>;

/** As on kube-apiserver, "-" stands for no prefix. */
const prefixed = (prefix: string, name: string): string => (prefix === '-' ? name : prefix + name);

/** HTTP drops the spaces around a header's value, so " system:masters" would arrive without its own. */
const isSendable = (name: string): boolean => name === name.trim() && !/\p{Cc}/u.test(name);

export function userFrom(claims: Record<string, unknown>, mapping: Mapping): User {
  const { usernameClaim, groupsClaim } = mapping;
  const name = claims[usernameClaim];
  if (typeof name !== 'string' || !name.trim())
    throw new SignInError(
      `The identity provider sent no "${usernameClaim}" for you. Check --oidc-username-claim and --oidc-scope.`,
    );
  // As on kube-apiserver, only a claim that is present counts. Entra ID sends none.
  if (usernameClaim === 'email' && claims.email_verified !== undefined && claims.email_verified !== true)
    throw new SignInError(
      'The identity provider has not verified your e-mail address. Verify it there, and sign in again.',
    );
  const listed: unknown[] = [claims[groupsClaim] ?? []].flat();
  if (!listed.every((group) => typeof group === 'string'))
    throw new SignInError(`The claim "${groupsClaim}" is not a list of names. Check --oidc-groups-claim.`);

  const username = prefixed(mapping.usernamePrefix, name);
  const groups = [...new Set(listed)].filter(Boolean).map((group) => prefixed(mapping.groupsPrefix, group));
  if (![username, ...groups].every(isSendable))
    throw new SignInError('Your name or one of your groups has a control character, or a space at one end.');
  if ([username, ...groups].some((each) => each.startsWith('system:')))
    throw new SignInError(
      'Your name or one of your groups starts with "system:", which Kubernetes keeps for itself.',
    );
  return { kind: 'user', username, groups };
}
