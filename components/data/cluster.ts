import { useParams } from 'next/navigation';
import type { ClusterRef } from '@/lib/kube/cluster-ref';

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
