import { stringifyCookie } from 'cookie';
import { cookiesOf, type GateRequest } from '@/server/http/auth/gate-request';
import { errorMessage } from '@/server/kube/error';
import { log } from '@/server/log';
import { providerFor } from './provider';
import type { TeamSettings } from './routes';
import { readSession, sessionCookies, type SignedIn } from './session-cookie';

/** Every open page asks for this, one request at a time. If all requests renewed, replicas would race. */
const RENEWING_PATH = '/api/console';

/** Renews a session that is due, and gives the request its new cookies. Resolves to the new session. */
export async function renewSession(
  request: GateRequest,
  { oidc }: TeamSettings,
): Promise<SignedIn | undefined> {
  const session = await readSession(request.headers, oidc);
  const dueAt = request.path === RENEWING_PATH ? session?.renewAt : session?.expiresAt;
  if (!session?.refreshToken || Date.now() < (dueAt ?? 0)) return undefined;
  try {
    const renewed = await providerFor(oidc).renew(session);
    const cookies = cookiesOf(request.headers);
    for (const [name, value] of await sessionCookies(renewed, oidc))
      if (value || name in cookies) cookies[name] = value;
    request.headers = new Headers(request.headers);
    request.headers.set('cookie', stringifyCookie(cookies));
    return renewed;
  } catch (error) {
    log.warn({ user: session.user.username, reason: errorMessage(error) }, 'session not renewed');
    return undefined;
  }
}
