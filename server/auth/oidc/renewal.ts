import type { NextRequest } from 'next/server';
import { errorMessage } from '@/server/kube/error';
import { log } from '@/server/log';
import { providerFor } from './provider';
import type { TeamSettings } from './routes';
import { readSession, sessionCookies, type SignedIn } from './session-cookie';

/** Every open page asks for this, one request at a time. If all requests renewed, replicas would race. */
const RENEWING_PATH = '/api/console';

/** Renews a session that is due, and gives the request its new cookies. Resolves to the new session. */
export async function renewSession(
  request: NextRequest,
  { oidc }: TeamSettings,
): Promise<SignedIn | undefined> {
  const session = await readSession(request.headers, oidc);
  const dueAt = request.nextUrl.pathname === RENEWING_PATH ? session?.renewAt : session?.expiresAt;
  if (!session?.refreshToken || Date.now() < (dueAt ?? 0)) return undefined;
  try {
    const renewed = await providerFor(oidc).renew(session);
    for (const [name, value] of await sessionCookies(renewed, oidc))
      if (value || request.cookies.has(name)) request.cookies.set(name, value);
    return renewed;
  } catch (error) {
    log.warn({ user: session.user.username, reason: errorMessage(error) }, 'session not renewed');
    return undefined;
  }
}
