import type { UseQueryResult } from '@tanstack/react-query';
import { useLive } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { clusterUrl } from '@/lib/api/route-url';
import type { PoolListing } from '@/lib/features/node-config/pool-row';

export function usePools(): UseQueryResult<PoolListing> {
  return useLive(clusterUrl(useCluster(), 'pools'));
}
