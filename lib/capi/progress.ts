/** Whether a group is on its way somewhere, and whether it has stopped getting there. */
import { numberAt, stringAt } from '@/lib/base/path';
import { findCondition } from '@/lib/kube/conditions';
import type { KubeObject } from '@/lib/kube/object';
import { conditionsOf, counterOf } from './api';
import { isHosted } from './control-plane/contract';
import { isTopology, machinesOf, type Group } from './group';
import type { Machine } from './machine';
import { membersOf, type Member, type NodeLookup } from './members';
import { pauseOf } from './pause';
import { SETTINGS } from './settings';
import { desiredOf } from './settings/scaling';
import type { Scope } from './settings/setting';
import { DEFAULTS } from './settings/values';
import { objectVersionOf } from './upgrade-holds';

/** `outdated` is for the strategy OnDelete, with which old machines wait to be deleted by hand. */
export type GroupActivity = 'deleting' | 'updating' | 'outdated' | 'scaling-up' | 'scaling-down';

function isRollingOut({ object }: Group, machines: Machine[]): boolean {
  if (!object) return false;
  const condition = findCondition(conditionsOf(object), 'RollingOut');
  if (condition) return condition.status === 'True' || machines.some(({ outdated }) => outdated);
  return (counterOf(object, 'upToDateReplicas') ?? Infinity) < (counterOf(object, 'replicas') ?? 0);
}

/** `present` counts the members of the group, with or without a node. */
export function activityOf(scope: Scope, machines: Machine[], present: number): GroupActivity | undefined {
  const { group } = scope;
  const desired = desiredOf(group) ?? present;
  const moving = machines.some(({ nodeName, deletedAt }) => !nodeName || deletedAt) || present !== desired;
  if (group.object?.metadata.deletionTimestamp) return 'deleting';
  if (isRollingOut(group, machines))
    return SETTINGS.strategy.read(scope) === 'OnDelete' && !moving ? 'outdated' : 'updating';
  if (!moving) return undefined;
  return present > desired ? 'scaling-down' : 'scaling-up';
}

/** Each of these flips when work starts, which starts the clock for a change that has moved no machine yet. */
const STARTS_THE_CLOCK = ['RollingOut', 'ScalingUp', 'ScalingDown', 'Paused'];

/** For how many milliseconds the machines have shown no progress, once that passes the group's deadline. */
function stalledFor(
  scope: Scope,
  machines: Machine[],
  activity: GroupActivity | undefined,
  now: number,
): number | undefined {
  const { group } = scope;
  if (!group.object || group.role === 'pool' || !activity || activity === 'outdated' || pauseOf(group))
    return undefined;
  const moments = [
    group.object.metadata.creationTimestamp,
    ...conditionsOf(group.object).map(({ type, since }) =>
      STARTS_THE_CLOCK.includes(type) ? since : undefined,
    ),
    ...machines.flatMap(({ createdAt, deletedAt, readySince }) => [createdAt, deletedAt, readySince]),
  ];
  const idle = now - moments.reduce((latest, moment) => Math.max(latest, Date.parse(moment ?? '') || 0), 0);
  const deadline = SETTINGS.progressDeadlineSeconds.read(scope) ?? DEFAULTS.progressDeadlineSeconds;
  return idle > deadline * 1000 ? idle : undefined;
}

/** A cluster's machines and nodes, each `undefined` while it is not known. */
export interface MachinesAndNodes {
  machines?: Machine[];
  nodes?: NodeLookup;
}

export interface GroupProgress {
  machines: Machine[];
  members: Member[];
  /** A hosted control plane has replicas, but no machines or nodes. */
  hosted: boolean;
  /** Whether `members` is known to be all of them. */
  countable: boolean;
  activity?: GroupActivity;
  /** Only once the group has passed its progress deadline. */
  stalledForMs?: number;
}

export function groupProgressOf(scope: Scope, cluster: MachinesAndNodes, now: number): GroupProgress {
  const { group } = scope;
  const machines = machinesOf(group, cluster.machines ?? []);
  const members = membersOf(group, cluster.machines ?? [], cluster.nodes);
  const hosted = isHosted(group) && members.length === 0;
  const countable = !hosted && !!cluster.machines && (group.role !== 'pool' || !!cluster.nodes);
  const activity = countable ? activityOf(scope, machines, members.length) : undefined;
  const stalledForMs = stalledFor(scope, machines, activity, now);
  return { machines, members, hosted, countable, activity, stalledForMs };
}

/** The group's machines that have failed a health check, under the names that the lists show. */
export function unhealthyNamesOf({ machines }: GroupProgress): string[] {
  return machines
    .filter(({ failedHealthCheck }) => failedHealthCheck)
    .map(({ name, nodeName }) => nodeName ?? name);
}

/** Whether an edit has yet to reach the group's controller, or that controller does not say what it has seen. */
export function awaitsController(group: Group): boolean {
  const { object } = group;
  return (
    !object || observedGenerationOf(object) === undefined || isUnobserved(object) || awaitsTopology(group)
  );
}

/** A topology holds back all of an entry that waits for its upgrade. */
export function awaitsTopology(group: Group): boolean {
  const { cluster, object } = group;
  if (!isTopology(group)) return false;
  return (
    findCondition(conditionsOf(cluster), 'TopologyReconciled')?.status === 'False' ||
    objectVersionOf(group) !== stringAt(cluster, ['spec', 'topology', 'version']) ||
    (numberAt(object, ['spec', 'replicas']) ?? 0) !== desiredOf(group)
  );
}

/** Not every control plane reports what it has seen. */
export function isUnobserved(object: KubeObject): boolean {
  return (observedGenerationOf(object) ?? Infinity) < (object.metadata.generation ?? 0);
}

function observedGenerationOf(object: KubeObject): number | undefined {
  return numberAt(object, ['status', 'observedGeneration']);
}
