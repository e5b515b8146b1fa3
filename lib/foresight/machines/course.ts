/** How far the controllers can take one group from where it stands. */
import { machinesOf, type Group } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import { hasPausedSet, pauseOf, standstillOf } from '@/lib/capi/pause';
import { SETTINGS } from '@/lib/capi/settings';
import { desiredOf } from '@/lib/capi/settings/scaling';
import type { Scope } from '@/lib/capi/settings/setting';
import { DEFAULTS } from '@/lib/capi/settings/values';
import { scaled } from '@/lib/kube/int-or-percent';
import { deletionHoldOf } from './deletions';
import { isOutdated } from './due';
import { creationObstacleOf, type CreationObstacle } from './obstacles';
import type { Situation } from './situation';

export interface Course {
  scope: Scope;
  situation: Situation;
  desired: number;
  /** Without those that are being deleted already. */
  machines: Machine[];
  outdated: Machine[];
  /** Deleted machines that wait for something. Each takes up a place in the group until it is gone. */
  waiting: Machine[];
  obstacle?: CreationObstacle;
}

/** `freed` are the UIDs of the deleted machines that go on, whatever they wait for now. */
export function courseOf(group: Group, situation: Situation, freed = new Set<string>()): Course {
  const scope = { group, objects: situation.objects };
  const own = machinesOf(group, situation.machines);
  const machines = own.filter(({ deletedAt }) => !deletedAt);
  return {
    scope,
    situation,
    desired: desiredOf(group) ?? 0,
    machines,
    outdated: machines.filter((machine) => isOutdated(scope, machine, situation.now)),
    waiting: own.filter(
      (machine) => machine.deletedAt && !freed.has(machine.uid) && deletionHoldOf(machine, situation),
    ),
    obstacle: creationObstacleOf(scope, machines, situation),
  };
}

/** How far a rollout may go above and below the desired count. */
export function rolloutLimitsOf(scope: Scope, desired: number): { surge: number; unavailable: number } {
  const surge = scaled(SETTINGS.maxSurge.read(scope) ?? DEFAULTS.maxSurge, desired, 'up');
  const allowed = scaled(SETTINGS.maxUnavailable.read(scope) ?? DEFAULTS.maxUnavailable, desired, 'down');
  return { surge, unavailable: Math.min(surge === 0 ? Math.max(allowed, 1) : allowed, desired) };
}

/** The count that the group comes to. What a rollout has above it for a while is no part of it. */
export function reachableCount({
  scope,
  situation,
  desired,
  machines,
  outdated,
  waiting,
  obstacle,
}: Course): number {
  const { role, home } = scope.group;
  // A pool or a hosted control plane need not have Machines.
  if (role === 'pool' || (home.layout === 'otherControlPlane' && machines.length === 0)) return desired;
  const madeAhead = outdated.length > 0 ? machines.length - outdated.length : 0;
  const surplus = Math.min(madeAhead, rolloutLimitsOf(scope, desired).surge, machines.length - desired);
  const present = machines.length - Math.max(surplus, 0);
  if (standstillOf(scope, situation.now) || hasPausedSet(scope)) return present;
  const creates = !obstacle || obstacle.kind === 'not-starting';
  return Math.min(desired, creates ? Math.max(present, desired - waiting.length) : present);
}

/** Whether somebody has decided that outdated machines stay. */
export function isRolloutHeld(scope: Scope): boolean {
  return SETTINGS.strategy.read(scope) === 'OnDelete' || !!pauseOf(scope.group) || hasPausedSet(scope);
}

/** How many of the outdated machines the rollout gets to delete. */
export function rolloutReach({ scope, desired, machines, outdated, waiting, obstacle }: Course): number {
  if (isRolloutHeld(scope)) return 0;
  const { surge, unavailable } = rolloutLimitsOf(scope, desired);
  if (waiting.length > 0 && waiting.length >= surge + unavailable) return 0;
  if (!obstacle) return outdated.length;
  // Without new machines it can only use up what it may have unavailable.
  const available = machines.filter(({ unsettled }) => !unsettled).length;
  return Math.min(Math.max(available - (desired - unavailable), 0), outdated.length);
}
