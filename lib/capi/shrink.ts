/**
 * When a lower count is sure to cost just the machines marked with `delete-machine`. The mark only ranks a machine
 * within its MachineSet, after those that are being deleted, and the MachineDeployment alone chooses which set shrinks.
 */
import { findCondition } from '@/lib/kube/conditions';
import type { KubeObject } from '@/lib/kube/object';
import { numberAt, stringAt } from '@/lib/kube/path';
import { count, nameList } from '@/lib/text';
import { conditionsOf, KUBEADM_CONTROL_PLANE } from './api';
import { isTopology, type Group } from './group';
import type { Machine } from './machine';
import { machineSetsOf } from './machine-sets';
import { isTopologyPaused, pauseOf, STANDSTILLS } from './pause';
import { activityOf } from './progress';
import { autoscalingOf, desiredOf } from './settings/scaling';
import type { Scope } from './settings/setting';

const replicasOf = (object: KubeObject | undefined): number => numberAt(object, ['spec', 'replicas']) ?? 0;

/** A topology holds back every edit of an entry that waits for its upgrade. */
function isBehind(group: Group): boolean {
  const { cluster, object } = group;
  if (numberAt(object, ['status', 'observedGeneration']) !== object?.metadata.generation) return true;
  if (!isTopology(group)) return false;
  const version =
    stringAt(object, ['spec', 'template', 'spec', 'version']) ?? stringAt(object, ['spec', 'version']);
  return (
    findCondition(conditionsOf(cluster), 'TopologyReconciled')?.status === 'False' ||
    version !== stringAt(cluster, ['spec', 'topology', 'version']) ||
    replicasOf(object) !== desiredOf(group)
  );
}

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
  return new Set(sets).size > 1 || activityOf(shrink, machines, machines.length) === 'Updating';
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
export function whyShrinkIsUnsafe(shrink: Shrink): string | undefined {
  const { group, machines, chosen } = shrink;
  const desired = desiredOf(group);
  const pause = pauseOf(group);
  if (group.role === 'control-plane' && group.kind !== KUBEADM_CONTROL_PLANE.kind)
    return `A ${group.kind} chooses by its own rules which machine goes.`;
  if (autoscalingOf(group))
    return 'The autoscaler owns its count, and could raise it again. Switch the group to Manual first.';
  if (pause === 'cluster' || pause === 'group')
    return `The ${STANDSTILLS[pause]}, and its machines may have changed by the time it resumes. Resume it first.`;
  if (isTopologyPaused(group)) return 'The topology is paused, so a lower count would wait. Resume it first.';

  if (isInRollout(shrink))
    return 'It is in a rollout, where a lower count may shrink the old MachineSet first. Wait until the rollout ends.';
  if (machines.length !== desired)
    return `It has ${count(machines.length, 'machine')} and asks for ${desired}. Wait until it has finished scaling.`;
  if (isBehind(group) || (group.role === 'worker' && replicasOf(activeSets(shrink)[0]) !== desired))
    return 'Cluster API has not caught up with its last change. Try again once it has.';

  const rivals = machines.filter(
    ({ name, markedForDeletion }) => markedForDeletion && !chosen.includes(name),
  );
  if (rivals.length === 0) return undefined;
  return `${nameList(rivals.map(({ name }) => name))} could go instead, being marked with cluster.x-k8s.io/delete-machine. Remove that annotation, or select ${rivals.length > 1 ? 'them' : 'it'} too.`;
}
