import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { hasData } from '@/lib/kube/data-state';
import type { Session } from '@/server/fleet/session';
import { readAutoscalerReports } from './autoscaler';
import { NODES } from './watches';

/** Whether a Cluster Autoscaler reports on the cluster; `undefined` when that cannot be seen. */
export async function autoscalerRuns(session: Session, cluster: ClusterRef): Promise<boolean | undefined> {
  const { inside, beside } = await readAutoscalerReports(session, cluster);
  return !!beside?.length || (inside && inside.length > 0);
}

/** A cluster manages itself when its machines are the management cluster's own nodes. */
export async function managesItself(
  { fleet, caller }: Session,
  { machines }: ClusterSnapshot,
): Promise<boolean | undefined> {
  const nodes = await fleet.management.store.read(caller, NODES);
  if (!hasData(nodes.state)) return undefined;
  return machines.some(({ providerID }) => providerID && nodes.by('providerID', providerID).length > 0);
}
