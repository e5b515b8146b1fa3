/** The one way in for GET routes: authenticate, read the query, answer in JSON. */
import type { z } from 'zod';
import type { ClusterRef } from '@/lib/cluster-ref';
import { authenticate } from '@/server/auth/authenticate';
import type { Session } from '@/server/auth/session';
import { explain } from './failure';

type Params = Record<string, string>;
type Handler = (request: Request, context: { params: Promise<Params> }) => Promise<Response>;

function json(body: unknown, status = 200): Response {
  return Response.json(body, { status, headers: { 'Cache-Control': 'no-store' } });
}

/** `schema` reads the query's parameters together with those of the path. An empty parameter counts as absent. */
export function route<Query>(
  schema: z.ZodType<Query>,
  answer: (session: Session, query: Query, params: Params) => Promise<unknown>,
): Handler {
  return async (request, context) => {
    const authentication = authenticate(request.headers, { write: false });
    if (!authentication.ok) return json({ error: authentication.message }, authentication.status);
    try {
      const params = (await context.params) ?? {};
      const given = [...new URL(request.url).searchParams].filter(([, value]) => value !== '');
      return json(
        await answer(
          authentication.session,
          schema.parse({ ...Object.fromEntries(given), ...params }),
          params,
        ),
      );
    } catch (error) {
      const { status, message } = explain(error);
      return json({ error: message }, status);
    }
  };
}

/** A route below `/api/clusters/[clusterNamespace]/[clusterName]`. */
export function clusterRoute<Query>(
  schema: z.ZodType<Query>,
  answer: (session: Session, cluster: ClusterRef, query: Query) => Promise<unknown>,
): Handler {
  return route(schema, (session, query, { clusterNamespace = '', clusterName = '' }) =>
    answer(session, { namespace: clusterNamespace, name: clusterName }, query),
  );
}
