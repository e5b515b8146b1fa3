import { isAllowedHost, ownOrigin, type HostSettings } from './hosts';
import { hasBearerToken, hasSessionCookie, type TokenSettings } from './launch-token';

export interface Refusal {
  status: 401 | 403;
  message: string;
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

export function checkHost(headers: Headers, settings: HostSettings): Refusal | undefined {
  return isAllowedHost(headers, settings) ? undefined : FOREIGN_HOST;
}

/** Why this request is refused, or nothing when it may pass. */
export function checkAccess(
  headers: Headers,
  settings: HostSettings & TokenSettings,
  { write }: { write: boolean },
): Refusal | undefined {
  if (!isAllowedHost(headers, settings)) return FOREIGN_HOST;
  if (hasBearerToken(headers, settings)) return undefined;
  if (!hasSessionCookie(headers, settings)) return NO_TOKEN;
  // A browser adds the cookie whichever page asks, while a Bearer header is always deliberate.
  return write && !ownOrigin(headers, settings) ? FOREIGN_ORIGIN : undefined;
}
