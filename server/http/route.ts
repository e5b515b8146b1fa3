/** The one way in for GET routes: authenticate, read the query, answer in JSON. */
import type { z } from 'zod';
import type { ClusterRef } from '@/lib/cluster-ref';
import { authenticate } from '@/server/auth/authenticate';
import type { Session } from '@/server/auth/session';
import { explain } from './failure';
import { sharedAnswer } from './shared-answers';

type Params = Record<string, string>;
type Handler = (request: Request, context: { params: Promise<Params> }) => Promise<Response>;

const HEADERS = { 'Content-Type': 'application/json', 'Cache-Control': 'no-store' };

function failure({ status, message }: { status: number; message: string }): Response {
  return Response.json({ error: message }, { status, headers: HEADERS });
}

/** `schema` reads the query's parameters together with those of the path. An empty parameter counts as absent. */
export function route<Query>(
  schema: z.ZodType<Query>,
  answer: (session: Session, query: Query, params: Params) => Promise<unknown>,
): Handler {
  return async (request, context) => {
    const authentication = await authenticate(request.headers, { write: false });
    if (!authentication.ok) return failure(authentication);
    try {
      const params = (await context.params) ?? {};
      const given = [...new URL(request.url).searchParams].filter(([, value]) => value !== '');
      const query = schema.parse({ ...Object.fromEntries(given), ...params });
      const body = await sharedAnswer(authentication.session, request.url, (session) =>
        answer(session, query, params),
      );
      return new Response(body, { headers: HEADERS });
    } catch (error) {
      return failure(explain(error));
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
