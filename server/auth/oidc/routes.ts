/** The steps of signing in and out, below `/auth/`. */
import { NextResponse, type NextRequest } from 'next/server';
import { BASE_PATH } from '@/lib/urls';
import { ownOrigin } from '@/server/auth/hosts';
import { messagePage } from '@/server/auth/message-page';
import { errorMessage } from '@/server/kube/error';
import { log } from '@/server/log';
import type { OidcSettings, Settings } from '@/server/settings';
import { SignInError } from './identity';
import { providerFor, type Flow } from './provider';
import { seal, unseal } from './sealed';
import { readSession, sessionCookies, type SignedIn } from './session-cookie';

export type TeamSettings = Settings & { oidc: OidcSettings };

type Pending = Flow & { returnTo: string; endsAt: number };

const FLOW_SECONDS = 600;

/** One for each sign-in, since several tabs may each start one. */
const flowCookie = (state: string): string => `nodedeck_sign_in_${state.replace(/\W/g, '').slice(0, 8)}`;

function setCookie(
  response: NextResponse,
  { publicUrl = '' }: Settings,
  name: string,
  value: string,
  maxAge?: number,
): void {
  const path = name.startsWith(flowCookie('')) ? `${BASE_PATH}/auth` : BASE_PATH || '/';
  response.cookies.set({
    name,
    value,
    path,
    httpOnly: true,
    sameSite: 'lax',
    secure: publicUrl.startsWith('https:'),
    maxAge: value ? maxAge : 0,
  });
}

export async function storeSession(
  request: NextRequest,
  response: NextResponse,
  settings: TeamSettings,
  session?: SignedIn,
): Promise<void> {
  for (const [name, value] of await sessionCookies(session, settings.oidc))
    if (value || request.cookies.has(name)) setCookie(response, settings, name, value);
}

const redirect = (url: URL | string): NextResponse =>
  NextResponse.redirect(url, { status: 303, headers: { 'cache-control': 'no-store' } });

/** `returnTo` is a path below the base path. */
export async function beginSignIn(settings: TeamSettings, returnTo: string): Promise<NextResponse> {
  const { url, flow } = await providerFor(settings.oidc).begin(`${settings.publicUrl}/auth/callback`);
  const pending: Pending = {
    ...flow,
    returnTo: returnTo.length < 2000 ? returnTo : '/',
    endsAt: Date.now() + FLOW_SECONDS * 1000,
  };
  const response = redirect(url);
  setCookie(
    response,
    settings,
    flowCookie(flow.state),
    await seal(pending, settings.oidc.sessionSecret, 'sign-in'),
    FLOW_SECONDS,
  );
  return response;
}

async function finishSignIn(request: NextRequest, settings: TeamSettings): Promise<NextResponse> {
  const { search, searchParams } = request.nextUrl;
  const name = flowCookie(searchParams.get('state') ?? '');
  const pending = await unseal<Pending>(
    request.cookies.get(name)?.value ?? '',
    settings.oidc.sessionSecret,
    'sign-in',
  );
  if (!pending)
    throw new SignInError('This sign-in was not started in this browser, or took more than 10 minutes.');
  const session = await providerFor(settings.oidc).finish(
    new URL(`${settings.publicUrl}/auth/callback${search}`),
    pending,
  );
  const response = redirect(`${settings.publicUrl}${pending.returnTo}`);
  setCookie(response, settings, name, '');
  await storeSession(request, response, settings, session);
  log.info({ user: session.user.username }, 'signed in');
  return response;
}

async function signOut(request: NextRequest, settings: TeamSettings): Promise<NextResponse> {
  const session = await readSession(request.headers, settings.oidc);
  if (session)
    await providerFor(settings.oidc)
      .revoke(session)
      .catch((error: unknown) => log.warn({ reason: errorMessage(error) }, 'refresh token not revoked'));
  const response = redirect(`${settings.publicUrl}/auth/signed-out`);
  await storeSession(request, response, settings);
  return response;
}

const AGAIN = { label: 'Sign in', href: `${BASE_PATH}/auth/sign-in` };

export function signInFailure(error: unknown, nonce: string): NextResponse {
  const refused = error instanceof SignInError;
  log.warn({ reason: errorMessage(error) }, 'sign-in failed');
  const message = refused
    ? error.message
    : "The identity provider refused, or did not answer. Nodedeck's log has the details.";
  return messagePage(
    { status: refused ? 403 : 502, heading: 'You are not signed in', message, link: AGAIN },
    nonce,
  );
}

/** `undefined` for a request that is none of the steps. */
export function answerSignIn(
  request: NextRequest,
  settings: TeamSettings,
  nonce: string,
): Promise<NextResponse> | NextResponse | undefined {
  switch (`${request.method} ${request.nextUrl.pathname}`) {
    case 'GET /auth/sign-in':
      return beginSignIn(settings, '/');
    case 'GET /auth/callback':
      return finishSignIn(request, settings);
    case 'POST /auth/sign-out':
      return ownOrigin(request.headers, settings) && signOut(request, settings);
    case 'GET /auth/signed-out':
      return messagePage(
        {
          status: 200,
          heading: 'You have signed out',
          message: 'You may still be signed in at your identity provider.',
          link: AGAIN,
        },
        nonce,
      );
    default:
      return undefined;
  }
}
