import { useParams } from 'next/navigation';
import { createContext, use } from 'react';
import type { ClusterRef } from '@/lib/kube/cluster-ref';

/** For a part of a page that is about another cluster than the page's own. */
export const ClusterContext = createContext<ClusterRef | undefined>(undefined);

/** The cluster in the address, on the pages that have one. */
export function useOptionalCluster(): ClusterRef | undefined {
  const { clusterNamespace, clusterName } = useParams<Record<string, string | undefined>>();
  const given = use(ClusterContext);
  if (given) return given;
  return clusterNamespace && clusterName ? { namespace: clusterNamespace, name: clusterName } : undefined;
}

export function useCluster(): ClusterRef {
  const cluster = useOptionalCluster();
  if (!cluster) throw new Error('This component belongs on a page of a cluster.');
  return cluster;
}
