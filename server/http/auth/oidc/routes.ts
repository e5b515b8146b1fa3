/** The steps of signing in and out, below `/auth/`. */
import { cookiesOf, redirect, type GateRequest } from '@/server/http/auth/gate-request';
import { ownOrigin } from '@/server/http/auth/hosts';
import { messagePage } from '@/server/http/auth/message-page';
import { errorMessage } from '@/server/kube/error';
import { log } from '@/server/log';
import type { OidcSettings, Settings } from '@/server/settings';
import { SignInError } from './identity';
import { providerFor, type Flow } from './provider';
import { seal, unseal } from './sealed';
import { readSession, sessionCookies, type SignedIn } from './session-cookie';
import type { SignOuts } from './sign-outs';

export type TeamSettings = Settings & { oidc: OidcSettings };

type Pending = Flow & { returnTo: string; endsAt: number };

const FLOW_SECONDS = 600;

/** One for each sign-in, since several tabs may each start one. */
const flowCookie = (state: string): string => `nodedeck_sign_in_${state.replace(/\W/g, '').slice(0, 8)}`;

function setCookie(
  request: GateRequest,
  { publicUrl = '' }: Settings,
  name: string,
  value: string,
  maxAge?: number,
): void {
  const { basePath } = request;
  request.setCookie(name, value, {
    path: name.startsWith(flowCookie('')) ? `${basePath}/auth` : basePath || '/',
    secure: publicUrl.startsWith('https:'),
    maxAge: value ? maxAge : 0,
  });
}

export async function storeSession(
  request: GateRequest,
  settings: TeamSettings,
  session?: SignedIn,
): Promise<void> {
  const cookies = cookiesOf(request.headers);
  for (const [name, value] of await sessionCookies(session, settings.oidc))
    if (value || name in cookies) setCookie(request, settings, name, value);
}

/** `returnTo` is a path below the base path. */
export async function beginSignIn(
  request: GateRequest,
  settings: TeamSettings,
  returnTo: string,
): Promise<Response> {
  const { url, flow } = await providerFor(settings.oidc).begin(`${settings.publicUrl}/auth/callback`);
  const pending: Pending = {
    ...flow,
    returnTo: returnTo.length < 2000 ? returnTo : '/',
    endsAt: Date.now() + FLOW_SECONDS * 1000,
  };
  setCookie(
    request,
    settings,
    flowCookie(flow.state),
    await seal(pending, settings.oidc.sessionSecret, 'sign-in'),
    FLOW_SECONDS,
  );
  return redirect(url.href);
}

async function finishSignIn(request: GateRequest, settings: TeamSettings): Promise<Response> {
  const { search, searchParams } = request.url;
  const name = flowCookie(searchParams.get('state') ?? '');
  const pending = await unseal<Pending>(
    cookiesOf(request.headers)[name] ?? '',
    settings.oidc.sessionSecret,
    'sign-in',
  );
  if (!pending)
    throw new SignInError('This sign-in was not started in this browser, or took more than 10 minutes.');
  const session = await providerFor(settings.oidc).finish(
    new URL(`${settings.publicUrl}/auth/callback${search}`),
    pending,
  );
  setCookie(request, settings, name, '');
  await storeSession(request, settings, session);
  log.info({ user: session.user.username }, 'signed in');
  return redirect(`${settings.publicUrl}${pending.returnTo}`);
}

async function signOut(request: GateRequest, settings: TeamSettings, signOuts: SignOuts): Promise<Response> {
  const session = await readSession(request.headers, settings.oidc);
  if (session) {
    await signOuts.add(session);
    await providerFor(settings.oidc)
      .revoke(session)
      .catch((error: unknown) => log.warn({ reason: errorMessage(error) }, 'refresh token not revoked'));
  }
  await storeSession(request, settings);
  return redirect(`${settings.publicUrl}/auth/signed-out`);
}

function signInLink({ basePath }: GateRequest): { label: string; href: string } {
  return { label: 'Sign in', href: `${basePath}/auth/sign-in` };
}

export function signInFailure(request: GateRequest, error: unknown): Response {
  const refused = error instanceof SignInError;
  log.warn({ reason: errorMessage(error) }, 'sign-in failed');
  const message = refused
    ? error.message
    : "The identity provider refused, or did not answer. Nodedeck's log has the details.";
  return messagePage(
    { status: refused ? 403 : 502, heading: 'You are not signed in', message, link: signInLink(request) },
    request.nonce,
  );
}

/** `undefined` for a request that is none of the steps. */
export function answerSignIn(
  request: GateRequest,
  settings: TeamSettings,
  signOuts: SignOuts,
): Promise<Response> | Response | undefined {
  switch (`${request.method} ${request.path}`) {
    case 'GET /auth/sign-in':
      return beginSignIn(request, settings, '/');
    case 'GET /auth/callback':
      return finishSignIn(request, settings);
    case 'POST /auth/sign-out':
      return ownOrigin(request.headers, settings) && signOut(request, settings, signOuts);
    case 'GET /auth/signed-out':
      return messagePage(
        {
          status: 200,
          heading: 'You have signed out',
          message: 'You may still be signed in at your identity provider.',
          link: signInLink(request),
        },
        request.nonce,
      );
    default:
      return undefined;
  }
}
