import { clusterUrl, rootUrl } from '@/lib/api/route-url';
import { whyNotAllowed, type Need } from '@/lib/capi/rights';
import { READ_ONLY, type ConsoleInfo } from '@/lib/features/clusters/console';
import { useSlow } from './api';
import { useOptionalCluster } from './cluster';

export function useConsole(): ConsoleInfo | undefined {
  return useSlow(rootUrl('console')).data;
}

/** Tells why something cannot be written there, if so. On the management cluster, the namespace is the Cluster's. */
export function useWriteObstacle(
  on: 'management' | 'workload',
  namespace?: string,
): (...needs: Need[]) => string | undefined {
  const cluster = useOptionalCluster();
  const { readOnly, proposes } = useConsole() ?? {};
  const rights = useSlow(
    cluster && !readOnly ? clusterUrl(cluster, 'rights', { on, namespace }) : undefined,
  ).data;
  const whyNot = (need: Need): string | undefined =>
    !rights || (proposes && !whyNotAllowed(rights, { ...need, verb: 'propose' }))
      ? undefined
      : whyNotAllowed(rights, need);
  return (...needs) => (readOnly ? READ_ONLY : needs.map(whyNot).find(Boolean));
}
