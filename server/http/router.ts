/** The one way in. Every request passes the gate, and then reaches a probe, the API or Next.js. */
import type { IncomingMessage, RequestListener } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { Hono } from 'hono';
import { explain } from '@/server/fleet/failure';
import type { Runtime } from '@/server/fleet/session';
import type { Settings } from '@/server/settings';
import { createApi } from './api';
import { gate } from './auth/gate';
import type { GateRequest } from './auth/gate-request';
import { ownOrigin } from './auth/hosts';
import { securityHeaders } from './auth/security-headers';
import type { RouterEnv } from './context';
import type { EventStreams } from './events';
import { errorResponse } from './json';

interface RouterOptions {
  runtime: Runtime;
  streams: EventStreams;
  /** Next.js: pages, their files and server actions. */
  pages: RequestListener;
  basePath: string;
}

function prepareForNext(incoming: IncomingMessage, request: GateRequest, settings: Settings): void {
  const { url, nonce } = request;
  // The address that the gate judged, with its dot segments resolved.
  incoming.url = url.pathname + url.search;
  const { headers } = incoming;
  // An action must see a session that the gate has just renewed.
  headers.cookie &&= request.headers.get('cookie') ?? undefined;
  headers['x-nonce'] = nonce;
  // Next reads the nonce for its own scripts from the request's copy of the policy.
  headers['content-security-policy'] = securityHeaders(nonce)['content-security-policy'];
  // Next refuses an action whose Origin differs from this header, and cannot know of --public-url when it is built.
  const origin = ownOrigin(request.headers, settings);
  if (origin) headers['x-forwarded-host'] = origin.host;
  // Behind a TLS proxy, Next would otherwise call its own plain port with HTTPS.
  delete headers['x-forwarded-proto'];
}

function unreadableRequest(): Response {
  const response = errorResponse({ status: 400, message: 'The address or the Host header is malformed.' });
  for (const [name, value] of Object.entries(securityHeaders())) response.headers.set(name, value);
  return response;
}

export function createRouter({ runtime, streams, pages, basePath }: RouterOptions): RequestListener {
  const router = new Hono<RouterEnv>({ strict: false });
  router.use(gate(runtime, basePath));
  // An API server out of reach does not count against readiness: the pages are then needed to say so.
  router.on('GET', [`${basePath}/healthz`, `${basePath}/readyz`], (context) => context.text('ok\n'));
  router.route(`${basePath}/api`, createApi(runtime, streams));
  router.all('*', ({ env: { incoming, outgoing }, var: { request } }) => {
    prepareForNext(incoming, request, runtime.settings);
    pages(incoming, outgoing);
    return RESPONSE_ALREADY_SENT;
  });
  router.onError((error) => errorResponse(explain(error)));

  // Next.js shares this process, and must keep the standard Request and Response.
  return getRequestListener(router.fetch, { overrideGlobalObjects: false, errorHandler: unreadableRequest });
}
