/** Every request of the browser. An address from the table of routes brings the type of its answer with it. */
import {
  keepPreviousData,
  skipToken,
  useQuery,
  type UseQueryOptions,
  type UseQueryResult,
} from '@tanstack/react-query';
import type { ApiUrl } from '@/lib/api/route-url';
import { stringAt } from '@/lib/base/path';

export const LIVE = 'live';
export const SLOW = 'slow';

/** Ages and deadlines move with the clock, which sends no signal. */
const REFRESH_MS = 10_000;
const POLL_MS = 5_000;
const LOADING_MS = 300;
const TIMEOUT_MS = 30_000;

/** The request itself was at fault, and the connection is fine. */
export class RequestRefused extends Error {}

async function fetchJson<Answer>(url: ApiUrl<Answer>, signal: AbortSignal): Promise<Answer> {
  const response = await fetch(url, {
    signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
  }).catch(() => {
    throw new Error('Cannot reach Nodedeck. Check that it is still running.');
  });
  // The server's handlers are checked against the same table.
  if (response.ok) return (await response.json()) as Answer;
  const body: unknown = await response.json().catch(() => undefined);
  const Failure = [400, 404].includes(response.status) ? RequestRefused : Error;
  throw new Failure(stringAt(body, ['error']) ?? `Nodedeck answered with status ${response.status}.`);
}

/** Without an address nothing is requested. */
export type UseRoute = <Answer>(url: ApiUrl<Answer> | undefined) => UseQueryResult<Answer>;

function useRoute<Answer, Part = Answer>(
  key: unknown[],
  url: ApiUrl<Answer> | undefined,
  options: Omit<UseQueryOptions<Answer, Error, Part>, 'queryKey' | 'queryFn'>,
): UseQueryResult<Part> {
  return useQuery({
    queryKey: [...key, url],
    queryFn: url ? ({ signal }) => fetchJson(url, signal) : skipToken,
    ...options,
  });
}

/** No focus or reconnect asks again, and the answer is forgotten with the last component that shows it. */
const UNCACHED = { staleTime: Infinity, gcTime: 0 };

const FOLLOWING = { refetchInterval: REFRESH_MS, placeholderData: keepPreviousData };

/** An answer that follows the cluster. While a new filter or page loads, the last one stays on screen. */
export const useLive: UseRoute = (url) => useRoute([LIVE], url, FOLLOWING);

/** For a row's own part of an answer that all rows share. The row is drawn again only when that part changes. */
export function useLivePart<Answer, Part>(
  url: ApiUrl<Answer>,
  select: (answer: Answer) => Part,
): UseQueryResult<Part> {
  return useRoute([LIVE], url, { ...FOLLOWING, select });
}

/** For what changes without a signal: a study that is being worked out, and an operation's record. */
export const useFrequent: UseRoute = (url) =>
  useRoute([LIVE], url, {
    refetchInterval: ({ state }) =>
      stringAt(state.data, ['state']) === 'loading' ? LOADING_MS : POLL_MS / 2,
    placeholderData: keepPreviousData,
  });

/** An answer that no signal announces, and that many components share. */
export const useSlow: UseRoute = (url) =>
  useRoute([SLOW], url, { refetchInterval: REFRESH_MS, staleTime: REFRESH_MS / 2 });

/** An answer that is read once and then holds still, as a form needs: live updates never overwrite a draft. */
export function useOnce<Answer>(
  url: ApiUrl<Answer> | undefined,
  readAgainOn: unknown[] = [],
): UseQueryResult<Answer> {
  return useRoute(['once', ...readAgainOn], url, UNCACHED);
}

/** For an answer that costs the API server a request, which each "changed" signal of a busy cluster must not. */
export const usePolled: UseRoute = (url) =>
  useRoute(['polled'], url, { ...UNCACHED, refetchInterval: POLL_MS });

/** The same for a list, whose rows stay while a new search or page loads. */
export const usePolledList: UseRoute = (url) =>
  useRoute(['polled'], url, { ...UNCACHED, refetchInterval: POLL_MS, placeholderData: keepPreviousData });
