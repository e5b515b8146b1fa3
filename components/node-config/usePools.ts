import type { UseQueryResult } from '@tanstack/react-query';
import { useLive } from '@/components/data/api';
import { useCluster } from '@/components/data/url-state';
import { apiUrl } from '@/lib/urls';
import type { PoolListing } from '@/lib/views/pool';

export function usePools(): UseQueryResult<PoolListing> {
  return useLive(apiUrl.cluster(useCluster(), ['pools']));
}
