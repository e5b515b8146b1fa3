import { useLive } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { clusterUrl } from '@/lib/api/route-url';
import type { PodSummary } from '@/lib/features/pods/pod-row';

export function usePodSummary(): PodSummary | undefined {
  const { data, isPlaceholderData } = useLive(clusterUrl(useCluster(), 'pod-summary'));
  // A placeholder would be the count of the cluster that was open before.
  return isPlaceholderData ? undefined : data;
}
