import { useState } from 'react';
import type { ApiUrl } from '@/lib/api/route-url';
import type { Listing } from '@/lib/kube/listing';
import { useLive, type UseRoute } from './api';
import { PAGE_SIZE, type ListOf, type PageQuery } from './listing';

/** For a list that shares its page with others, so that its sorting and paging stay out of the URL. */
export function useLocalListing<Answer extends Listing<unknown>>(
  urlFor: (query: PageQuery) => ApiUrl<Answer>,
  useAnswer: UseRoute = useLive,
): ListOf<Answer> {
  const [view, setView] = useState<{ sort?: string; offset?: number }>({});
  return {
    query: useAnswer(urlFor({ ...view, limit: PAGE_SIZE })),
    sort: view.sort,
    offset: view.offset ?? 0,
    filtered: false,
    setSort: (sort) => setView({ sort }),
    setOffset: (offset) => setView({ ...view, offset }),
    clearFilters: () => setView({}),
  };
}
