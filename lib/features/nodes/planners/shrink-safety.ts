/**
 * When a lower count is sure to cost just the machines marked with `delete-machine`. The mark only ranks a machine
 * within its MachineSet, after those that are being deleted, and the MachineDeployment alone chooses which set shrinks.
 */
import type { KubeObject } from '@/lib/kube/object';
import { numberAt } from '@/lib/base/path';
import { KUBEADM_CONTROL_PLANE } from '@/lib/capi/api';
import type { Machine } from '@/lib/capi/machine';
import { machineSetsOf } from '@/lib/capi/machine-sets';
import { isTopologyPaused, pauseOf } from '@/lib/capi/pause';
import { activityOf, awaitsController } from '@/lib/capi/progress';
import { autoscalingOf, desiredOf } from '@/lib/capi/settings/scaling';
import type { Scope } from '@/lib/capi/settings/setting';
import type { ShrinkObstacle } from '@/lib/features/nodes/kinds';

const replicasOf = (object: KubeObject | undefined): number => numberAt(object, ['spec', 'replicas']) ?? 0;

interface Shrink extends Scope {
  /** The group's machines that are not being deleted. */
  machines: Machine[];
  /** All of the cluster. */
  machineSets: KubeObject[];
  chosen: string[];
}

function activeSets({ group, machineSets }: Shrink): KubeObject[] {
  return machineSetsOf({ group, objects: machineSets }).filter((set) => replicasOf(set) > 0);
}

function isInRollout(shrink: Shrink): boolean {
  const { machines } = shrink;
  const sets = [
    ...activeSets(shrink).map((set) => set.metadata.name),
    ...machines.map(({ machineSet }) => machineSet),
  ];
  return new Set(sets).size > 1 || activityOf(shrink, machines, machines.length) === 'updating';
}

/** Whether the marks and the lower count are in place, and the owner has yet to act. A rollout's surge only looks so. */
export function isShrinkUnderWay(shrink: Shrink): boolean {
  const { group, machines, chosen } = shrink;
  return (
    desiredOf(group) === machines.length - chosen.length &&
    machines.every(({ name, markedForDeletion }) => markedForDeletion === chosen.includes(name)) &&
    !isInRollout(shrink)
  );
}

/** Why lowering the count might cost a machine other than the `chosen`, or not cost those. */
export function shrinkObstacle(shrink: Shrink): ShrinkObstacle | undefined {
  const { group, machines, chosen } = shrink;
  const desired = desiredOf(group);
  const pause = pauseOf(group);
  if (group.role === 'control-plane' && group.kind !== KUBEADM_CONTROL_PLANE.kind)
    return { cause: 'own-delete-policy', kind: group.kind };
  if (autoscalingOf(group)) return { cause: 'autoscaled' };
  if (pause === 'cluster' || pause === 'group') return { cause: 'paused', pause };
  if (isTopologyPaused(group)) return { cause: 'topology-paused' };
  if (isInRollout(shrink)) return { cause: 'in-rollout' };
  if (machines.length !== desired)
    return { cause: 'scaling', machines: machines.length, desired: desired ?? null };
  if (awaitsController(group) || (group.role === 'worker' && replicasOf(activeSets(shrink)[0]) !== desired))
    return { cause: 'not-reconciled' };
  const others = machines.filter(
    ({ name, markedForDeletion }) => markedForDeletion && !chosen.includes(name),
  );
  return others.length > 0 ? { cause: 'others-marked', machines: others.map(({ name }) => name) } : undefined;
}
