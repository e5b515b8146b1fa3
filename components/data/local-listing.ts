import type { UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import type { Listing } from '@/lib/listing';
import type { Query } from '@/lib/urls';
import { PAGE_SIZE, type ListState } from './listing';

/** For a list that shares its page with others, so that its sorting and paging stay out of the URL. */
export function useLocalListing<Row>(
  useAnswer: (url: string) => UseQueryResult<Listing<Row>>,
  urlFor: (query: Query) => string,
): ListState<Row> {
  const [view, setView] = useState<Query>({});
  return {
    query: useAnswer(urlFor({ ...view, limit: PAGE_SIZE })),
    sort: view.sort?.toString(),
    offset: Number(view.offset ?? 0),
    filtered: false,
    steer: (changes) => setView({ sort: view.sort, ...changes }),
    clearFilters: () => setView({}),
  };
}
