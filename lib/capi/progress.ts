/** Whether a group is on its way somewhere, and whether it has stopped getting there. */
import { findCondition } from '@/lib/kube/conditions';
import { conditionsOf, counterOf } from './api';
import type { Group } from './group';
import type { Machine } from './machine';
import { pauseOf } from './pause';
import { SETTINGS } from './settings';
import { desiredOf } from './settings/scaling';
import type { Scope } from './settings/setting';
import { DEFAULTS } from './settings/values';

export type Activity = 'Deleting' | 'Updating' | 'Outdated' | 'Scaling up' | 'Scaling down';

function isRollingOut({ object }: Group, machines: Machine[]): boolean {
  if (!object) return false;
  const condition = findCondition(conditionsOf(object), 'RollingOut');
  if (condition) return condition.status === 'True' || machines.some(({ outdated }) => outdated);
  return (counterOf(object, 'upToDateReplicas') ?? Infinity) < (counterOf(object, 'replicas') ?? 0);
}

/** `present` counts the members of the group, with or without a node. */
export function activityOf(scope: Scope, machines: Machine[], present: number): Activity | undefined {
  const { group } = scope;
  const desired = desiredOf(group) ?? present;
  const moving = machines.some(({ nodeName, deletedAt }) => !nodeName || deletedAt) || present !== desired;
  if (group.object?.metadata.deletionTimestamp) return 'Deleting';
  if (isRollingOut(group, machines))
    return SETTINGS.strategy.read(scope) === 'OnDelete' && !moving ? 'Outdated' : 'Updating';
  if (!moving) return undefined;
  return present > desired ? 'Scaling down' : 'Scaling up';
}

/** Each of these flips when work starts, which starts the clock for a change that has moved no machine yet. */
const STARTS_THE_CLOCK = ['RollingOut', 'ScalingUp', 'ScalingDown', 'Paused'];

/** For how many milliseconds the machines have shown no progress, once that passes the group's deadline. */
export function stalledFor(
  scope: Scope,
  machines: Machine[],
  activity: Activity | undefined,
  now: number,
): number | undefined {
  const { group } = scope;
  if (!group.object || group.role === 'pool' || !activity || activity === 'Outdated' || pauseOf(group))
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
