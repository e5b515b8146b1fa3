/** The reads that tell what a plan does to machines, also where its planner had no need of any. */
import { isKind, MACHINE_HEALTH_CHECK } from '@/lib/capi/api';
import type { Machine } from '@/lib/capi/machine';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import { machineEffects, objectsAfter, type GroupEffect } from '@/lib/foresight/machines/machines';
import type { Observations } from '@/lib/foresight/machines/situation';
import { isLocal } from '@/lib/kube/cluster-ref';
import { targetOf, type Write } from '@/lib/plan/write';
import { isKubeError } from '@/server/kube/error';
import { withClassSources } from '@/server/readers/cluster-classes';
import { withRolloutSources } from '@/server/readers/rollout-sources';
import { readManagement } from '@/server/readers/management';
import { readSnapshot } from '@/server/readers/snapshot';
import { readNodes } from '@/server/readers/workload';
import { readWorkloadView } from '@/server/readers/workload-view';
import type { PlanContext } from './planner';

export interface MachineOutcome {
  snapshot?: ClusterSnapshot;
  effects: GroupEffect[];
  /** The plan may free a machine, and the caller may not see the machines. */
  hidden?: boolean;
}

/** A write to the workload cluster can end the wait of a machine that is being deleted. Most of the time none is. */
async function readIfDeleting(
  { session, cluster }: PlanContext,
  writes: Write[],
): Promise<ClusterSnapshot | 'hidden' | undefined> {
  if (isLocal(cluster) || !writes.some(({ on }) => on === 'workload')) return undefined;
  const machines = (await readManagement(session, cluster)).clusters[0]?.machines;
  if (!machines) return writes.some((write) => targetOf(write).kind === 'Pod') ? 'hidden' : undefined;
  if (!machines.some(({ deletedAt }) => deletedAt)) return undefined;
  try {
    return await readSnapshot(session, cluster);
  } catch (error) {
    if (!isKubeError(error, 403)) throw error;
    return 'hidden';
  }
}

const isDraining = ({ unsettled }: Machine): boolean => unsettled?.deletion?.step === 'drain';

async function observe(
  { session, cluster }: PlanContext,
  { objects, machines }: ClusterSnapshot,
  writes: Write[],
): Promise<Observations> {
  const checksHealth = objectsAfter(objects, writes).some((object) => isKind(object, MACHINE_HEALTH_CHECK));
  const [nodes, view] = await Promise.all([
    checksHealth ? readNodes(session, cluster) : undefined,
    machines.some(isDraining) ? readWorkloadView(session, cluster, { groupChanges: [] }) : undefined,
  ]);
  return {
    nodes: nodes?.state.status === 'live' ? nodes.nodes : undefined,
    workloads: view && !('gap' in view) ? view : undefined,
  };
}

/** `planned` is the snapshot that the planner has read, if any. */
export async function readMachineOutcome(
  context: PlanContext,
  planned: ClusterSnapshot | undefined,
  writes: Write[],
  now: number,
): Promise<MachineOutcome> {
  const read = planned ?? (await readIfDeleting(context, writes));
  if (!read || read === 'hidden') return { effects: [], hidden: !!read };
  const [snapshot, observations] = await Promise.all([
    withClassSources(context.session, read, writes).then((each) => withRolloutSources(context.session, each)),
    observe(context, read, writes),
  ]);
  return { snapshot, effects: machineEffects(snapshot, writes, now, observations) };
}
