import type { UseQueryResult } from '@tanstack/react-query';
import { mapValues } from 'es-toolkit';
import {
  parseAsInteger,
  parseAsString,
  useQueryStates,
  type Nullable,
  type UseQueryStatesKeysMap,
  type Values,
} from 'nuqs';
import type { ApiUrl, ClusterParameters } from '@/lib/api/route-url';
import type { ClusterRoutes } from '@/lib/api/routes';
import type { Listing } from '@/lib/kube/listing';
import { useLive, type UseRoute } from './api';

export const PAGE_SIZE = 50;

/** The parameters of the page's URL that every list has. */
export const LIST_PARAMS = {
  q: parseAsString.withDefault(''),
  sort: parseAsString,
  offset: parseAsInteger.withDefault(0),
};

/** A list that the server searches, sorts and pages, with what a table needs to control it. */
export interface ListState<Row, Answer = Listing<Row>> {
  query: UseQueryResult<Answer>;
  sort?: string;
  offset: number;
  /** Whether a search or a filter may be hiding rows. */
  filtered: boolean;
  setSort: (sort: string) => void;
  setOffset: (offset: number) => void;
  clearFilters: () => void;
}

export type ListOf<Answer extends Listing<unknown>> = ListState<Answer['items'][number], Answer>;

export interface PageQuery {
  q?: string;
  sort?: string;
  offset?: number;
  limit: number;
}

/** For `satisfies`, so that a filter which the route does not take does not compile. */
export type FiltersOf<Path extends keyof ClusterRoutes> = Partial<
  Record<keyof ClusterParameters<Path>, unknown>
>;

/** nuqs has null for a parameter that is not set, and a route has undefined. */
type FilterQuery<Parsers extends UseQueryStatesKeysMap> = {
  [Name in keyof Parsers]?: NonNullable<Values<Parsers>[Name]>;
};

interface Filters<Parsers extends UseQueryStatesKeysMap> {
  filters: FilterQuery<Parsers>;
  /** Null clears a filter. The list goes back to its first page. */
  setFilters: (changes: Partial<Nullable<Values<Parsers>>>) => void;
}

/** A list whose search, sorting, page and filters are parameters of the page's own URL. */
export function useListing<
  Answer extends Listing<unknown>,
  Parsers extends UseQueryStatesKeysMap = Record<never, never>,
>(
  urlFor: (query: PageQuery & FilterQuery<Parsers>) => ApiUrl<Answer>,
  filterParsers = {} as Parsers,
  useAnswer: UseRoute = useLive,
): ListOf<Answer> & Filters<Parsers> {
  const [params, setParams] = useQueryStates(LIST_PARAMS);
  const [values, setValues] = useQueryStates(filterParsers);
  const filters = mapValues(values, (value) => value ?? undefined) as FilterQuery<Parsers>;
  const sort = params.sort ?? undefined;
  const offset = Math.max(params.offset, 0);
  return {
    query: useAnswer(urlFor({ ...filters, q: params.q, sort, offset, limit: PAGE_SIZE })),
    sort,
    offset,
    filters,
    filtered: !!params.q || Object.values(filters).some(Boolean),
    setSort: (next) => void setParams({ sort: next, offset: null }),
    setOffset: (next) => void setParams({ offset: next }),
    setFilters(changes) {
      void setValues(changes);
      void setParams({ offset: null });
    },
    clearFilters() {
      void setValues(null);
      void setParams({ q: null, offset: null });
    },
  };
}
