import { randomBytes } from 'node:crypto';
import { NextResponse, type NextRequest } from 'next/server';
import type { Settings } from '@/server/settings';
import { checkHost, identify, type Refusal } from './access';
import { attempts, ATTEMPTS_PER_MINUTE } from './attempts';
import { isPublicHttps, ownOrigin } from './hosts';
import { isSameSecret, sessionCookie } from './launch-token';
import { messagePage } from './message-page';
import { renewSession } from './oidc/renewal';
import { answerSignIn, beginSignIn, signInFailure, storeSession, type TeamSettings } from './oidc/routes';
import { securityHeaders } from './security-headers';

// Paths are without the base path. Files count at the top level only: further down, a node may be named "a.png".
const OPEN_PATHS = [/^\/(healthz|readyz)$/, /^\/_next\/static\//, /^\/[\w-]+\.(ico|png|svg|txt)$/];

const isWrite = (request: NextRequest): boolean => !['GET', 'HEAD'].includes(request.method);
const isApi = (request: NextRequest): boolean => request.nextUrl.pathname.startsWith('/api/');

const isPage = (request: NextRequest): boolean =>
  !isApi(request) && !!request.headers.get('accept')?.includes('text/html');

const TOO_MANY: Refusal = {
  status: 429,
  message: `Your address has tried to sign in ${ATTEMPTS_PER_MINUTE} times. Wait a minute.`,
};

/** The first check of every request. Handlers do not rely on it: see `authenticate`. */
export async function admit(request: NextRequest, settings: Settings): Promise<NextResponse> {
  const nonce = randomBytes(16).toString('base64');
  const response = await respond(request, settings, nonce);
  for (const [name, value] of Object.entries(securityHeaders(nonce))) response.headers.set(name, value);
  return response;
}

function respond(
  request: NextRequest,
  settings: Settings,
  nonce: string,
): Promise<NextResponse> | NextResponse {
  const { oidc } = settings;
  const foreign = checkHost(request.headers, settings);
  if (foreign) return refuse(request, foreign, nonce);
  if (!isWrite(request) && OPEN_PATHS.some((path) => path.test(request.nextUrl.pathname)))
    return passOn(request, settings, nonce);
  return oidc
    ? admitUser(request, { ...settings, oidc }, nonce).catch((error: unknown) => signInFailure(error, nonce))
    : admitTokenHolder(request, settings, nonce);
}

async function admitTokenHolder(
  request: NextRequest,
  settings: Settings,
  nonce: string,
): Promise<NextResponse> {
  const { headers, nextUrl } = request;
  if (attempts.isExhausted(headers)) return refuse(request, TOO_MANY, nonce);
  if (isLaunchLink(request, settings)) return tradeTokenForCookie(request, settings);
  const caller = await identify(headers, settings, { write: isWrite(request) });
  if (!('status' in caller)) return passOn(request, settings, nonce);
  if (caller.status === 401)
    attempts.note(
      headers,
      [nextUrl.searchParams.get('token'), headers.get('authorization'), headers.get('cookie')].join(),
    );
  return refuse(request, caller, nonce);
}

async function admitUser(request: NextRequest, settings: TeamSettings, nonce: string): Promise<NextResponse> {
  const { headers, nextUrl } = request;
  const renewed = await renewSession(request, settings);
  const caller = await identify(headers, settings, { write: isWrite(request) });
  const startsSignIn = 'status' in caller && isPage(request) && !isWrite(request);
  if (startsSignIn || nextUrl.pathname.startsWith('/auth/')) {
    if (attempts.isExhausted(headers)) return refuse(request, TOO_MANY, nonce);
    attempts.note(headers, nonce);
    const step = await answerSignIn(request, settings, nonce);
    if (step || startsSignIn) return step ?? beginSignIn(settings, nextUrl.pathname + nextUrl.search);
  }
  const response = 'status' in caller ? refuse(request, caller, nonce) : passOn(request, settings, nonce);
  if (renewed) await storeSession(request, response, settings, renewed);
  return response;
}

function isLaunchLink(request: NextRequest, { token }: Settings): boolean {
  const offered = request.nextUrl.searchParams.get('token');
  return offered !== null && !isWrite(request) && !isApi(request) && isSameSecret(offered, token);
}

function tradeTokenForCookie(request: NextRequest, settings: Settings): NextResponse {
  const target = request.nextUrl.clone();
  target.searchParams.delete('token');
  // Next turns this into a relative address, so it is right behind a reverse proxy too.
  const response = NextResponse.redirect(target, { status: 303, headers: { 'cache-control': 'no-store' } });
  response.cookies.set({
    ...sessionCookie(request.headers, settings),
    httpOnly: true,
    sameSite: 'lax',
    secure: target.protocol === 'https:' || isPublicHttps(request.headers, settings),
    path: target.basePath || '/',
  });
  return response;
}

function refuse(request: NextRequest, { status, message }: Refusal, nonce: string): NextResponse {
  const heading = status === 401 ? 'Nodedeck needs its launch token' : 'Nodedeck refused this request';
  const response = isPage(request)
    ? messagePage({ status, heading, message }, nonce)
    : NextResponse.json({ error: message }, { status, headers: { 'cache-control': 'no-store' } });
  if (status === 401) response.headers.set('www-authenticate', 'Bearer realm="Nodedeck"');
  return response;
}

function passOn(request: NextRequest, settings: Settings, nonce: string): NextResponse {
  const headers = new Headers(request.headers);
  headers.set('x-nonce', nonce);
  // Next reads the nonce for its own scripts from the request's copy of the policy.
  headers.set('content-security-policy', securityHeaders(nonce)['content-security-policy']);
  // Next refuses an action whose Origin differs from this header, and cannot know of --public-url when it is built.
  const origin = ownOrigin(request.headers, settings);
  if (origin) headers.set('x-forwarded-host', origin.host);
  return NextResponse.next({ request: { headers } });
}
