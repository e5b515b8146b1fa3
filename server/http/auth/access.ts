import type { Settings } from '@/server/settings';
import type { Caller } from '@/server/kube/caller';
import { isAllowedHost, ownOrigin, type HostSettings } from './hosts';
import { bearerToken, hasSessionCookie, isSameSecret, type TokenSettings } from './launch-token';
import { providerFor } from './oidc/provider';
import { readSession } from './oidc/session-cookie';
import type { SignOuts } from './oidc/sign-outs';

export interface Refusal {
  status: 401 | 403 | 429;
  message: string;
}

type AccessSettings = HostSettings & TokenSettings & Pick<Settings, 'oidc'>;

interface Checks {
  write: boolean;
  signOuts: Pick<SignOuts, 'has'>;
}

const FOREIGN_HOST: Refusal = {
  status: 403,
  message:
    'Nodedeck does not answer to this host name. Start it with --allowed-host or --public-url to add it.',
};

const FOREIGN_ORIGIN: Refusal = {
  status: 403,
  message:
    "A change must come from Nodedeck's own pages, and this request's Origin differs. Behind a reverse proxy, set --public-url.",
};

const NO_TOKEN: Refusal = {
  status: 401,
  message:
    'Open the link that Nodedeck printed when it started, or send its token as "Authorization: Bearer TOKEN".',
};

const NOT_SIGNED_IN: Refusal = {
  status: 401,
  message: 'You are not signed in. Reload the page, or open Nodedeck in another tab to keep your edits.',
};

export function checkHost(headers: Headers, settings: HostSettings): Refusal | undefined {
  return isAllowedHost(headers, settings) ? undefined : FOREIGN_HOST;
}

/** With single sign-on the launch token opens nothing, since it would have the console's own rights. */
async function byBearer(token: string | undefined, settings: AccessSettings): Promise<Caller | undefined> {
  if (token === undefined) return undefined;
  if (settings.oidc)
    return providerFor(settings.oidc)
      .userOf(token)
      .catch(() => undefined);
  return isSameSecret(token, settings.token) ? { kind: 'launch-token' } : undefined;
}

async function byCookie(
  headers: Headers,
  settings: AccessSettings,
  { write, signOuts }: Checks,
): Promise<Caller | undefined> {
  if (!settings.oidc) return hasSessionCookie(headers, settings) ? { kind: 'launch-token' } : undefined;
  const session = await readSession(headers, settings.oidc);
  if (!session || session.expiresAt <= Date.now()) return undefined;
  return (await signOuts.has(session, write)) ? undefined : session.user;
}

/** Who sent this request, or why it is refused. */
export async function identify(
  headers: Headers,
  settings: AccessSettings,
  checks: Checks,
): Promise<Caller | Refusal> {
  if (!isAllowedHost(headers, settings)) return FOREIGN_HOST;
  const bearer = await byBearer(bearerToken(headers), settings);
  if (bearer) return bearer;
  const caller = await byCookie(headers, settings, checks);
  if (!caller) return settings.oidc ? NOT_SIGNED_IN : NO_TOKEN;
  // A browser adds the cookie whichever page asks, while a Bearer header is always deliberate.
  return checks.write && !ownOrigin(headers, settings) ? FOREIGN_ORIGIN : caller;
}
