import type { UseQueryResult } from '@tanstack/react-query';
import type { Listing } from '@/lib/listing';
import type { Query } from '@/lib/urls';
import { useLive } from './api';
import { useUrlState } from './url-state';

export const PAGE_SIZE = 50;

/** A list that the server searches, sorts and pages, with what a table needs to steer it. */
export interface ListState<Row> {
  query: UseQueryResult<Listing<Row>>;
  sort?: string;
  offset: number;
  /** Whether a search or a filter may be hiding rows. */
  filtered: boolean;
  steer: (changes: Query) => void;
  clearFilters: () => void;
}

/** A list whose search, sorting, page and `filters` are parameters of the page's own URL. */
export function useListing<Row>(
  urlFor: (query: Query) => string,
  filters: string[] = [],
  useAnswer: (url: string) => UseQueryResult<Listing<Row>> = useLive,
): ListState<Row> {
  const { params, update } = useUrlState();
  const narrowing = ['q', ...filters];
  const offset = Math.max(Math.floor(Number(params.offset)) || 0, 0);
  const given = Object.fromEntries([...narrowing, 'sort'].map((name) => [name, params[name]]));
  return {
    query: useAnswer(urlFor({ ...given, offset, limit: PAGE_SIZE })),
    sort: params.sort,
    offset,
    filtered: narrowing.some((name) => params[name]),
    steer: (changes) => update({ offset: undefined, ...changes }),
    clearFilters: () => update(Object.fromEntries([...narrowing, 'offset'].map((name) => [name, undefined]))),
  };
}
