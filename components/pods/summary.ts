import { useLive } from '@/components/data/api';
import { useCluster } from '@/components/data/url-state';
import { apiUrl } from '@/lib/urls';
import type { PodSummary } from '@/lib/views/pod-row';

export function usePodSummary(): PodSummary | undefined {
  const { data, isPlaceholderData } = useLive<PodSummary>(apiUrl.cluster(useCluster(), ['pod-summary']));
  // A placeholder would be the count of the cluster that was open before.
  return isPlaceholderData ? undefined : data;
}
