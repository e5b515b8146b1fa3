import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { stringAt } from '@/lib/kube/path';

export const LIVE = 'live';
export const SLOW = 'slow';

/** Ages and deadlines move with the clock, which sends no signal. */
const REFRESH_MS = 10_000;
const TIMEOUT_MS = 30_000;

/** The request itself was at fault, and the connection is fine. */
export class RequestRefused extends Error {}

async function fetchJson<Answer>(url: string, signal: AbortSignal): Promise<Answer> {
  const response = await fetch(url, {
    signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
  }).catch(() => {
    throw new Error('Cannot reach Nodedeck. Check that it is still running.');
  });
  if (response.ok) return (await response.json()) as Answer;
  const body: unknown = await response.json().catch(() => undefined);
  const Failure = [400, 404].includes(response.status) ? RequestRefused : Error;
  throw new Failure(stringAt(body, ['error']) ?? `Nodedeck answered with status ${response.status}.`);
}

/** An answer that follows the cluster. While a new filter or page loads, the last one stays on screen. */
export function useLive<Answer>(url: string | undefined): UseQueryResult<Answer> {
  return useQuery({
    queryKey: [LIVE, url],
    queryFn: ({ signal }) => fetchJson<Answer>(url ?? '', signal),
    enabled: !!url,
    placeholderData: keepPreviousData,
    refetchInterval: REFRESH_MS,
  });
}

/** An answer that no signal announces, and that many components share. */
export function useSlow<Answer>(url: string | undefined): UseQueryResult<Answer> {
  return useQuery({
    queryKey: [SLOW, url],
    queryFn: ({ signal }) => fetchJson<Answer>(url ?? '', signal),
    enabled: !!url,
    staleTime: REFRESH_MS / 2,
    refetchInterval: REFRESH_MS,
  });
}

/** An answer that is read once and then holds still, as a form needs: live updates never overwrite a draft. */
export function useOnce<Answer>(url: string | undefined, { keepLast = false } = {}): UseQueryResult<Answer> {
  return useQuery({
    queryKey: ['once', url],
    queryFn: ({ signal }) => fetchJson<Answer>(url ?? '', signal),
    enabled: !!url,
    staleTime: Infinity,
    gcTime: 0,
    placeholderData: keepLast ? keepPreviousData : undefined,
  });
}
