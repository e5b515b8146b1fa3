import { randomBytes } from 'node:crypto';
import { NextResponse, type NextRequest } from 'next/server';
import type { Settings } from '@/server/settings';
import { checkAccess, checkHost, type Refusal } from './access';
import { isPublicHttps, ownOrigin } from './hosts';
import { isSameSecret, sessionCookie } from './launch-token';
import { refusalPage } from './refusal-page';
import { securityHeaders } from './security-headers';

// Paths are without the base path. Files count at the top level only: further down, a node may be named "a.png".
const OPEN_PATHS = [/^\/(healthz|readyz)$/, /^\/_next\/static\//, /^\/[\w-]+\.(ico|png|svg|txt)$/];

const isWrite = (request: NextRequest): boolean => !['GET', 'HEAD'].includes(request.method);
const isApi = (request: NextRequest): boolean => request.nextUrl.pathname.startsWith('/api/');

/** The first check of every request. Handlers do not rely on it: see `authenticate`. */
export function admit(request: NextRequest, settings: Settings): NextResponse {
  const nonce = randomBytes(16).toString('base64');
  const response = respond(request, settings, nonce);
  for (const [name, value] of Object.entries(securityHeaders(nonce))) response.headers.set(name, value);
  return response;
}

function respond(request: NextRequest, settings: Settings, nonce: string): NextResponse {
  const isLink = isLaunchLink(request, settings);
  const isOpen = !isWrite(request) && OPEN_PATHS.some((path) => path.test(request.nextUrl.pathname));
  const refusal =
    isLink || isOpen
      ? checkHost(request.headers, settings)
      : checkAccess(request.headers, settings, { write: isWrite(request) });
  if (refusal) return refuse(request, refusal, nonce);
  return isLink ? tradeTokenForCookie(request, settings) : passOn(request, settings, nonce);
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

function refuse(request: NextRequest, refusal: Refusal, nonce: string): NextResponse {
  const { status, message } = refusal;
  const headers = new Headers({ 'cache-control': 'no-store' });
  if (status === 401) headers.set('www-authenticate', 'Bearer realm="Nodedeck"');
  if (isApi(request) || !request.headers.get('accept')?.includes('text/html')) {
    return NextResponse.json({ error: message }, { status, headers });
  }
  headers.set('content-type', 'text/html; charset=utf-8');
  return new NextResponse(refusalPage(refusal, nonce), { status, headers });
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
