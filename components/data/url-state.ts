import { useParams, useSearchParams } from 'next/navigation';
import type { ClusterRef } from '@/lib/cluster-ref';
import type { Query } from '@/lib/urls';

export interface UrlState {
  params: Record<string, string | undefined>;
  /** `undefined` or "" removes a parameter. `push` makes a step for the Back button. */
  update: (changes: Query, how?: 'push' | 'replace') => void;
}

function update(changes: Query, how = 'replace'): void {
  const url = new URL(window.location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined || value === '') url.searchParams.delete(name);
    else url.searchParams.set(name, String(value));
  }
  window.history[how === 'push' ? 'pushState' : 'replaceState'](null, '', url);
}

/** Tabs, filters, sorting and the open dialog live in the URL, so that they survive a reload and can be shared. */
export function useUrlState(): UrlState {
  return { params: Object.fromEntries(useSearchParams()), update };
}

/** The cluster in the address, on the pages that have one. */
export function useOptionalCluster(): ClusterRef | undefined {
  const { clusterNamespace, clusterName } = useParams<Record<string, string | undefined>>();
  return clusterNamespace && clusterName ? { namespace: clusterNamespace, name: clusterName } : undefined;
}

export function useCluster(): ClusterRef {
  const cluster = useOptionalCluster();
  if (!cluster) throw new Error('This component belongs on a page of a cluster.');
  return cluster;
}
