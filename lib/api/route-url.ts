/** The addresses of the JSON routes. Each has the type of its answer, so that nothing needs a cast. */
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { BASE_PATH, buildUrl, type Query } from './urls';
import type { AnswerOf, ParametersOf, Route } from './route';
import type { ClusterRoutes, RootRoutes } from './routes';

declare const answer: unique symbol;

export type ApiUrl<Answer> = string & { readonly [answer]: Answer };

export type ClusterParameters<Path extends keyof ClusterRoutes> = ParametersOf<ClusterRoutes[Path]>;

/** The parameters may be left out where none is required. */
type Arguments<R extends Route> =
  Record<never, never> extends ParametersOf<R>
    ? [parameters?: ParametersOf<R>]
    : [parameters: ParametersOf<R>];

function fill<Answer>(prefix: string[], path: string, parameters: object = {}): ApiUrl<Answer> {
  const query: Query = { ...parameters };
  const segments = path.split('/').map((segment) => {
    if (!segment.startsWith(':')) return segment;
    const value = String(query[segment.slice(1)]);
    query[segment.slice(1)] = undefined;
    return value;
  });
  return (BASE_PATH + buildUrl(['api', ...prefix, ...segments], query)) as ApiUrl<Answer>;
}

export function rootUrl<Path extends keyof RootRoutes>(
  path: Path,
  ...[parameters]: Arguments<RootRoutes[Path]>
): ApiUrl<AnswerOf<RootRoutes[Path]>> {
  return fill([], path, parameters);
}

export function clusterUrl<Path extends keyof ClusterRoutes>(
  { namespace, name }: ClusterRef,
  path: Path,
  ...[parameters]: Arguments<ClusterRoutes[Path]>
): ApiUrl<AnswerOf<ClusterRoutes[Path]>> {
  return fill(['clusters', namespace, name], path, parameters);
}

/** The stream that says "changed". */
export const EVENT_STREAM_URL = `${BASE_PATH}/api/events`;
