import type { UseQueryResult } from '@tanstack/react-query';
import { useEffect } from 'react';
import { useOnce } from './api';

const POLL_MS = 5_000;

/** For an answer that costs the API server a request, which each "changed" signal of a busy cluster must not. */
export function usePolled<Answer>(url: string, options?: { keepLast: boolean }): UseQueryResult<Answer> {
  const query = useOnce<Answer>(url, options);
  const { refetch } = query;
  useEffect(() => {
    const timer = setInterval(() => document.hidden || void refetch({ cancelRefetch: false }), POLL_MS);
    return () => clearInterval(timer);
  }, [refetch]);
  return query;
}

/** For a list, whose rows stay while a new search or page loads. */
export function usePolledList<Answer>(url: string): UseQueryResult<Answer> {
  return usePolled(url, { keepLast: true });
}
