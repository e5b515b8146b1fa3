import { whyNotAllowed, type Need, type Rights } from '@/lib/kube/rights';
import { apiUrl } from '@/lib/urls';
import { READ_ONLY, type ConsoleInfo } from '@/lib/views/console';
import { useSlow } from './api';
import { useOptionalCluster } from './url-state';

export function useConsole(): ConsoleInfo | undefined {
  return useSlow<ConsoleInfo>(apiUrl.root('console')).data;
}

/** Tells why something cannot be written there, if so. On the management cluster, the namespace is the Cluster's. */
export function useWriteObstacle(
  on: 'management' | 'workload',
  namespace?: string,
): (...needs: Need[]) => string | undefined {
  const cluster = useOptionalCluster();
  const readOnly = useConsole()?.readOnly;
  const rights = useSlow<Rights>(
    cluster && !readOnly ? apiUrl.cluster(cluster, ['rights'], { on, namespace }) : undefined,
  ).data;
  return (...needs) =>
    readOnly ? READ_ONLY : rights && needs.map((need) => whyNotAllowed(rights, need)).find(Boolean);
}
