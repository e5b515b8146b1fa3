import type { ClusterRef } from '@/lib/kube/cluster-ref';
import type { KubeClient } from '@/server/kube/api';
import type { Session } from './session';

/** The caller's client for a cluster's own API server, or for the one that manages it. */
export function clientOn(
  { fleet, caller }: Session,
  cluster: ClusterRef,
  on: 'management' | 'workload',
): KubeClient {
  return (on === 'management' ? fleet.management : fleet.workload(cluster)).api.as(caller);
}
