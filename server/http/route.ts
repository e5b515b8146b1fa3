/** The one way in for GET routes: authenticate, read the query, answer in JSON. */
import type { z } from 'zod';
import type { ClusterRef } from '@/lib/cluster-ref';
import { authenticate } from '@/server/auth/authenticate';
import type { Session } from '@/server/auth/session';
import { explain } from './failure';
import { sharedAnswer } from './shared-answers';
import { JSON_HEADERS, leaveShortcut, type Reply, type Shortcut } from './shortcuts';

type Params = Record<string, string>;
type Handler = (request: Request, context: { params: Promise<Params> }) => Promise<Response>;

function failure({ status, message }: { status: number; message: string }): Reply {
  return { status, json: JSON.stringify({ error: message }) };
}

function respond({ status, json }: Reply): Response {
  return new Response(json, { status, headers: JSON_HEADERS });
}

/** `schema` reads the query's parameters together with those of the path. An empty parameter counts as absent. */
export function route<Query>(
  schema: z.ZodType<Query>,
  answer: (session: Session, query: Query, params: Params) => Promise<unknown>,
  { shortcut = false } = {},
): Handler {
  function replier(url: URL, params: Params): (session: Session) => Promise<Reply> {
    const given = Object.fromEntries([...url.searchParams].filter(([, value]) => value !== ''));
    const ask = async (session: Session): Promise<unknown> =>
      answer(session, schema.parse({ ...given, ...params }), params);
    return (session) =>
      sharedAnswer(session, url.href, ask).catch((error: unknown) => failure(explain(error)));
  }

  return async (request, context) => {
    const authentication = await authenticate(request.headers, { write: false });
    if (!authentication.ok) return respond(failure(authentication));
    const url = new URL(request.url);
    const replyTo = replier(url, (await context.params) ?? {});
    if (shortcut) leaveShortcut(url.pathname + url.search, authenticated(replyTo));
    return respond(await replyTo(authentication.session));
  };
}

function authenticated(replyTo: (session: Session) => Promise<Reply>): Shortcut {
  return async (headers) => {
    const authentication = await authenticate(headers, { write: false });
    return authentication.ok ? replyTo(authentication.session) : undefined;
  };
}

/** A route below `/api/clusters/[clusterNamespace]/[clusterName]`. Only these have shortcuts: the gate renews sessions on another. */
export function clusterRoute<Query>(
  schema: z.ZodType<Query>,
  answer: (session: Session, cluster: ClusterRef, query: Query) => Promise<unknown>,
): Handler {
  return route(
    schema,
    (session, query, { clusterNamespace = '', clusterName = '' }) =>
      answer(session, { namespace: clusterNamespace, name: clusterName }, query),
    { shortcut: true },
  );
}
