import type { MiddlewareHandler } from 'hono';
import type { Runtime } from '@/server/fleet/session';
import type { RouterEnv } from '@/server/http/context';
import { errorResponse } from '@/server/http/json';
import type { Caller } from '@/server/kube/caller';
import type { Settings } from '@/server/settings';
import { checkHost, identify, type Refusal } from './access';
import { Attempts, ATTEMPTS_PER_MINUTE } from './attempts';
import { pathBelow, redirect, toGateRequest, type GateRequest } from './gate-request';
import { isPublicHttps } from './hosts';
import { isSameSecret, sessionCookie } from './launch-token';
import { messagePage } from './message-page';
import { renewSession } from './oidc/renewal';
import { answerSignIn, beginSignIn, signInFailure, storeSession, type TeamSettings } from './oidc/routes';
import { signOutsOf, type SignOuts } from './oidc/sign-outs';
import { securityHeaders } from './security-headers';

// Files count at the top level only: further down, a node may be named "a.png".
const OPEN_PATHS = [/^\/(healthz|readyz)$/, /^\/_next\/static\//, /^\/[\w-]+\.(ico|png|svg|txt)$/];

const TOO_MANY: Refusal = {
  status: 429,
  message: `Your address has tried to sign in ${ATTEMPTS_PER_MINUTE} times. Wait a minute.`,
};

/** Who is let in, or the gate's own answer. */
type Admission = Caller | Response;

/** What the gate knows of earlier requests. */
interface Memory {
  attempts: Attempts;
  signOuts: SignOuts;
}

/** The first step of every request. */
export function gate({ settings, fleet }: Runtime, basePath: string): MiddlewareHandler<RouterEnv> {
  const memory = { attempts: new Attempts(), signOuts: signOutsOf(fleet) };
  return async (context, next) => {
    const request = toGateRequest(context.req, context.env, basePath);
    // On Node's own response, because Next.js and the event stream write to that directly.
    for (const [name, value] of Object.entries(securityHeaders(request.isApi ? undefined : request.nonce)))
      context.env.outgoing.setHeader(name, value);

    const foreign = checkHost(request.headers, settings);
    if (foreign) return refuse(request, foreign);
    const isOpen = !request.isWrite && OPEN_PATHS.some((path) => path.test(request.path));
    const admission = isOpen ? undefined : await admit(request, settings, memory);
    if (admission instanceof Response) return admission;
    context.set('request', request);
    context.set('caller', admission);
    return next();
  };
}

function admit(request: GateRequest, settings: Settings, memory: Memory): Promise<Admission> {
  const { oidc } = settings;
  return oidc
    ? admitUser(request, { ...settings, oidc }, memory).catch((error: unknown) =>
        signInFailure(request, error),
      )
    : admitTokenHolder(request, settings, memory);
}

async function admitTokenHolder(
  request: GateRequest,
  settings: Settings,
  { attempts, signOuts }: Memory,
): Promise<Admission> {
  const { headers, url, address, isWrite } = request;
  if (attempts.isExhausted(address)) return refuse(request, TOO_MANY);
  if (isLaunchLink(request, settings)) return tradeTokenForCookie(request, settings);
  const caller = await identify(headers, settings, { write: isWrite, signOuts });
  if (!('status' in caller)) return caller;
  if (caller.status === 401)
    attempts.note(
      address,
      [url.searchParams.get('token'), headers.get('authorization'), headers.get('cookie')].join(),
    );
  return refuse(request, caller);
}

async function admitUser(
  request: GateRequest,
  settings: TeamSettings,
  { attempts, signOuts }: Memory,
): Promise<Admission> {
  const { url, address, isWrite } = request;
  const renewed = await renewSession(request, settings);
  const caller = await identify(request.headers, settings, { write: isWrite, signOuts });
  const startsSignIn = 'status' in caller && request.isPage && !isWrite;
  if (startsSignIn || request.path.startsWith('/auth/')) {
    if (attempts.isExhausted(address)) return refuse(request, TOO_MANY);
    attempts.note(address, request.nonce);
    const step = await answerSignIn(request, settings, signOuts);
    if (step) return step;
    if (startsSignIn)
      return beginSignIn(request, settings, pathBelow(request.basePath, url.pathname) + url.search);
  }
  if (renewed) await storeSession(request, settings, renewed);
  return 'status' in caller ? refuse(request, caller) : caller;
}

function isLaunchLink({ url, isWrite, isApi }: GateRequest, { token }: Settings): boolean {
  const offered = url.searchParams.get('token');
  return offered !== null && !isWrite && !isApi && isSameSecret(offered, token);
}

function tradeTokenForCookie(request: GateRequest, settings: Settings): Response {
  const { headers, basePath } = request;
  const { name, value } = sessionCookie(headers, settings);
  request.setCookie(name, value, {
    secure: !!headers.get('x-forwarded-proto')?.includes('https') || isPublicHttps(headers, settings),
    path: basePath || '/',
  });
  const target = new URL(request.url);
  target.searchParams.delete('token');
  // Relative, so that it is right behind a reverse proxy too. Two slashes in front would name another host.
  return redirect(target.pathname.replace(/^\/+/, '/') + target.search);
}

function refuse({ isPage, nonce }: GateRequest, { status, message }: Refusal): Response {
  const heading = status === 401 ? 'Nodedeck needs its launch token' : 'Nodedeck refused this request';
  const response = isPage
    ? messagePage({ status, heading, message }, nonce)
    : errorResponse({ status, message });
  if (status === 401) response.headers.set('www-authenticate', 'Bearer realm="Nodedeck"');
  return response;
}
