/** Serves the table of routes, below `/api`. */
import { attempt } from 'es-toolkit';
import { Hono, type Context } from 'hono';
import type { Route } from '@/lib/api/route';
import { CLUSTER_ROUTES, ROOT_ROUTES } from '@/lib/api/routes';
import { RequestError } from '@/lib/kube/listing';
import type { Runtime, Session } from '@/server/fleet/session';
import type { RouterEnv } from './context';
import type { EventStreams } from './events';
import { CLUSTER_HANDLERS, ROOT_HANDLERS } from './handlers';
import { errorResponse, jsonResponse } from './json';
import { SharedAnswers } from './shared-answers';

type PathParameters = Record<string, string>;

export function createApi(runtime: Runtime, streams: EventStreams): Hono<RouterEnv> {
  const api = new Hono<RouterEnv>();
  const answers = new SharedAnswers();

  function sessionOf({ var: { caller } }: Context<RouterEnv>): Session {
    if (!caller) throw new Error('The gate let a request through to the API without a caller.');
    return { ...runtime, caller };
  }

  /** The query is `never` here: `handlers.ts` has matched each handler to its route's schema. */
  function serve(
    path: string,
    { parameters }: Route,
    handle: (session: Session, query: never, inPath: PathParameters) => Promise<unknown>,
  ): void {
    api.get(path, async (context) => {
      const { url } = context.var.request;
      const answer = await answers.get(sessionOf(context), url.pathname + url.search, (session) => {
        const inPath = context.req.param();
        // An empty parameter counts as absent.
        const inQuery = Object.fromEntries([...url.searchParams].filter(([, value]) => value !== ''));
        return handle(session, parameters.parse({ ...inQuery, ...inPath }) as never, inPath);
      });
      return jsonResponse(context, answer);
    });
  }

  api.use(async ({ var: { request } }, next) => {
    // Hono would pass a malformed escape on as part of a name.
    const [malformed] = attempt(() => decodeURIComponent(request.url.pathname));
    if (malformed) throw new RequestError('The path has a malformed escape. Write a percent sign as %25.');
    if (!request.isWrite) return next();
    const response = errorResponse({ status: 405, message: 'The API reads only. Use GET.' });
    response.headers.set('allow', 'GET, HEAD');
    return response;
  });

  api.get('/events', (context) => streams.open(sessionOf(context), context.env.outgoing));
  for (const path of keysOf(ROOT_ROUTES)) serve(`/${path}`, ROOT_ROUTES[path], ROOT_HANDLERS[path]);
  for (const path of keysOf(CLUSTER_ROUTES))
    serve(
      `/clusters/:clusterNamespace/:clusterName/${path}`,
      CLUSTER_ROUTES[path],
      (session, query, inPath) => {
        const { clusterNamespace: namespace = '', clusterName: name = '' } = inPath;
        return CLUSTER_HANDLERS[path](session, { namespace, name }, query);
      },
    );

  api.all('*', ({ var: { request } }) => {
    throw new RequestError(
      `There is no route ${request.path}. The manual's page "JSON API" lists them.`,
      404,
    );
  });
  return api;
}

const keysOf = <Table extends object>(table: Table): (keyof Table)[] => Object.keys(table) as (keyof Table)[];
