/** A session lives in encrypted cookies, so that any replica serves any request. */
import { LRUCache } from 'lru-cache';
import { oncePer } from '@/lib/base/collections';
import { cookiesOf } from '@/server/http/auth/gate-request';
import type { User } from '@/server/kube/caller';
import type { OidcSettings } from '@/server/settings';
import { SignInError } from './identity';
import { seal, unseal } from './sealed';

export interface SignedIn {
  user: User;
  refreshToken?: string;
  /** From then on it is renewed, and from `expiresAt` on it counts only once it has been. */
  renewAt: number;
  expiresAt: number;
  /** No renewal takes it beyond this. */
  endsAt: number;
}

/** A browser keeps 4,096 bytes in a cookie, its name included. */
const CHUNK_LENGTH = 3800;
const NAMES = [0, 1, 2, 3, 4, 5].map((index) => `nodedeck_session_${index}`);

/** Decrypting a cookie costs more than most answers do, and a browser sends the same one with every request. */
const openedBy = oncePer<OidcSettings, LRUCache<string, SignedIn>>(() => new LRUCache({ max: 500 }));

export async function readSession(headers: Headers, oidc: OidcSettings): Promise<SignedIn | undefined> {
  const cookies = cookiesOf(headers);
  const text = NAMES.map((name) => cookies[name] ?? '').join('');
  const opened = openedBy(oidc);
  const session = opened.get(text) ?? (await unseal<SignedIn>(text, oidc.sessionSecret, 'session'));
  if (!session || session.endsAt <= Date.now()) return undefined;
  opened.set(text, session);
  return session;
}

/** Each cookie by name. An empty value removes one that an earlier, longer session has left. */
export async function sessionCookies(
  session: SignedIn | undefined,
  { sessionSecret }: OidcSettings,
): Promise<[string, string][]> {
  const text = session ? await seal(session, sessionSecret, 'session') : '';
  if (text.length > NAMES.length * CHUNK_LENGTH)
    throw new SignInError(
      'You are in more groups than a session can hold. Have the identity provider send only those that matter here.',
    );
  return NAMES.map((name, index) => [name, text.slice(index * CHUNK_LENGTH, (index + 1) * CHUNK_LENGTH)]);
}
