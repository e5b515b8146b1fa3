/** What a plan does to one group: the difference between the group's course with the plan and without it. */
import { clamp, compact, difference, differenceBy, union } from 'es-toolkit';
import type { Machine } from '@/lib/capi/machine';
import { holdOf, standstillOf, type Hold } from '@/lib/capi/pause';
import { SETTINGS } from '@/lib/capi/settings';
import { isRolloutHeld, reachableCount, rolloutLimitsOf, rolloutReach, type Course } from './course';
import { goesUndrained } from './deletions';
import { dueMachines } from './due';
import type { CreationObstacle } from './obstacles';
import { repairedMachines } from './repairs';
import { inDeletionOrder, scaleDownVictims } from './victims';

export interface Pace {
  atOnce: number;
  fewestAvailable: number;
  mostExisting: number;
}

/** The work that was held up before the plan, and that destroys a machine once it goes on. */
export type FreedWork = 'deletion' | 'repair' | 'rollout' | 'scale-down';

export interface GoingMachine {
  name: string;
  uid: string;
  /** Its drain is skipped or over, so the pods that are left on its node die with it. */
  undrained?: true;
  /** The plan does not ask for it to go. It only ends what has kept it. */
  freed?: FreedWork;
}

export interface GroupEffect {
  group: string;
  added: number;
  removed: number;
  replaced: number;
  /** How many of `replaced` have their new machine already, in a rollout that was under way. */
  madeAlready?: number;
  /** Under OnDelete: machines that stay until someone deletes them. */
  outdated: number;
  /** Whether a rollout replaces them. Otherwise all go at once, and new ones come afterwards. */
  rolls?: boolean;
  pace?: Pace;
  /** The machines that go. Unless `certain`, it is only known that they are among these. */
  going: GoingMachine[];
  certain: boolean;
  /** The pause that keeps it from starting. */
  heldBy?: Hold;
  /** What keeps the new machines from coming, how many working ones go all the same, and how many are left. */
  blocked?: { obstacle: CreationObstacle; unreplaced: number; left: number };
}

function paceOf({ scope, desired, machines }: Course): Pace {
  const { surge, unavailable } = rolloutLimitsOf(scope, desired);
  return {
    atOnce: Math.min(surge + unavailable, desired, machines.length),
    fewestAvailable: Math.min(desired - unavailable, machines.filter(({ ready }) => ready).length),
    mostExisting: Math.max(desired + Math.min(surge, machines.length), machines.length),
  };
}

/** Deleted machines all go at once, and each is replaced only when it is gone. */
function paceOfDeleting(existing: Machine[], leaving: Machine[], replaced: number): Pace {
  const fewestAvailable = difference(existing, leaving).filter(({ ready }) => ready).length;
  return { atOnce: replaced, fewestAvailable, mostExisting: existing.length };
}

/** A held group still has the change of its count ahead of it, unless that only takes back what never happened. */
function growthOf(before: Course, after: Course): number {
  const [from, to] = [reachableCount(before), reachableCount(after)];
  if (to === after.desired) return to - from;
  const [low, high] = [Math.min(before.desired, after.desired), Math.max(before.desired, after.desired)];
  const asked = after.desired - clamp(from, low, high);
  const progress = Math.abs(to - after.desired) < Math.abs(from - after.desired) ? to - from : 0;
  return Math.abs(progress) > Math.abs(asked) ? progress : asked;
}

/** The outdated machines that stay without the plan and go with it. `going` others make room in any case. */
function releasedMachines(before: Course, after: Course, going: number): Machine[] {
  if (isRolloutHeld(before.scope) && !isRolloutHeld(after.scope)) return after.outdated;
  const gain = rolloutReach(after) - rolloutReach(before);
  if (!after.obstacle) return gain > 0 ? after.outdated : [];
  return inDeletionOrder(after.scope, after.outdated).slice(0, Math.max(gain - going, 0));
}

/** `freedDeletions` are the group's machines that were being deleted already, and that the plan lets go. */
export function effectOn(before: Course, after: Course, freedDeletions: Machine[]): GroupEffect {
  const { scope, situation, desired, machines, obstacle } = after;
  const deleted = machines.filter(({ uid }) => situation.deleted.has(uid));
  const growth = growthOf(before, after);
  const shrink = Math.max(-growth, 0);
  const victims = scaleDownVictims(scope, { machines, deleted }, shrink, desired);
  const chosen = union(deleted, victims ?? []);
  const repaired = differenceBy(repairedMachines(after, chosen), repairedMachines(before), ({ uid }) => uid);
  const redirected = dueMachines(before.scope, scope, machines, situation.now);
  const released = redirected ? [] : releasedMachines(before, after, shrink);

  const due = redirected ?? released;
  const rolls = due.length > 0 && desired > 0 && SETTINGS.strategy.read(scope) !== 'OnDelete';
  const leaving = union([...deleted, ...repaired], rolls ? due : []);
  const places = Math.max(desired - (machines.length - leaving.length), 0);
  const rolled = rolls
    ? Math.min(leaving.length, places)
    : Math.max(deleted.length - shrink, 0) + repaired.length;
  const surplus = rolls ? Math.max(shrink, leaving.length - rolled) : shrink;
  const certain = !!victims || (rolls && leaving.length >= rolled + surplus);

  // A machine that comes only because a deleted one has gone is its replacement.
  const refilled = clamp(growth, 0, freedDeletions.length);
  const unmatched = surplus + freedDeletions.length - refilled;
  const madeAlready =
    released.length > 0 ? Math.min(unmatched - shrink, machines.length - after.outdated.length) : 0;
  const added = Math.max(growth, 0) - refilled;
  const replaced = rolled + refilled + madeAlready;

  const freedWorkOf = (machine: Machine): FreedWork | undefined => {
    if (machine.deletedAt) return 'deletion';
    if (deleted.includes(machine)) return undefined;
    if (repaired.includes(machine)) return 'repair';
    if (released.includes(machine)) return 'rollout';
    return shrink > Math.max(before.desired - desired, 0) && !due.includes(machine)
      ? 'scale-down'
      : undefined;
  };
  const going = [...freedDeletions, ...(certain ? union(victims ?? [], leaving) : machines)];
  const pause = holdOf(scope.group);
  const rolledAway = rolls ? Math.max(rolloutReach(after) - rolloutReach(before), 0) : 0;
  const unreplaced = Math.max(deleted.filter(({ ready }) => ready).length + rolledAway - shrink, 0);
  const left = machines.filter(({ ready }) => ready).length - unreplaced - shrink;
  return {
    group: before.scope.group.name,
    added,
    removed: unmatched - madeAlready,
    replaced,
    ...(madeAlready > 0 && { madeAlready }),
    outdated: rolls ? 0 : Math.min(due.length, desired),
    ...(rolls && { rolls }),
    ...(replaced > 0 && {
      pace: rolls ? paceOf(after) : paceOfDeleting([...machines, ...freedDeletions], going, replaced),
    }),
    going: going.map((machine) => ({
      name: machine.name,
      uid: machine.uid,
      ...(goesUndrained({ machine, scope, situation }) && { undrained: true }),
      ...(freedWorkOf(machine) && { freed: freedWorkOf(machine) }),
    })),
    certain,
    heldBy: compact([
      growth !== 0 && growth !== refilled && standstillOf(scope, situation.now),
      (pause === 'cluster' || rolls) && pause,
    ])[0],
    ...(obstacle && added + replaced > 0 && { blocked: { obstacle, unreplaced, left } }),
  };
}
