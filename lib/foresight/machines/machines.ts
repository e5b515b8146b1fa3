/** What a plan does to machines, worked out from the objects before and after, whichever form made it. */
import { findGroup, isTopology, machinesOf, ownsMachine, type Group } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import { holdOf } from '@/lib/capi/pause';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import type { Write } from '@/lib/plan/write';
import { courseOf } from './course';
import { goesUndrained, isFreed, type DeletingMachine } from './deletions';
import { effectOn, type GoingMachine, type GroupEffect } from './effect';
import { situationAfter, type Observations, type Situation } from './situation';

export { rolloutLimitsOf } from './course';
export type { GroupEffect, Pace } from './effect';
export { objectsAfter } from './situation';

function noEffect(group: string): GroupEffect {
  return { group, added: 0, removed: 0, replaced: 0, outdated: 0, going: [], certain: true };
}

function inSituation(machine: Machine, situation: Situation): DeletingMachine {
  const group = situation.groups.find((each) => ownsMachine(each, machine));
  return { machine, situation, scope: group && { group, objects: situation.objects } };
}

function toGoing(machine: Machine, situation: Situation): GoingMachine {
  return {
    name: machine.name,
    uid: machine.uid,
    ...(goesUndrained(inSituation(machine, situation)) && { undrained: true }),
    ...(machine.deletedAt && { freed: 'deletion' }),
  };
}

/** A topology's generated object outlives its entry for a moment, but is not a group that stays. */
export function successorOf(group: Group, nextGroups: Group[]): Group | undefined {
  return nextGroups.find(
    (other) =>
      other.name === group.name && other.kind === group.kind && isTopology(other) === isTopology(group),
  );
}

/** One entry for each group whose machines change. Without `now`, a scheduled restart counts as due. */
export function machineEffects(
  snapshot: ClusterSnapshot,
  writes: Write[],
  now = Infinity,
  observations: Observations = {},
): GroupEffect[] {
  const before = situationAfter(snapshot, [], now, observations);
  const after = situationAfter(snapshot, writes, now, observations);
  const freed = after.machines.filter(
    (machine, index) =>
      machine.deletedAt &&
      isFreed(inSituation(before.machines[index] ?? machine, before), inSituation(machine, after)),
  );
  const freedUids = new Set(freed.map(({ uid }) => uid));

  const changed = before.groups.map((group): GroupEffect => {
    const successor = successorOf(group, after.groups);
    if (successor)
      return effectOn(
        courseOf(group, before),
        courseOf(successor, after, freedUids),
        machinesOf(group, freed),
      );
    const going = machinesOf(group, after.machines)
      .filter(({ deletedAt, uid }) => !deletedAt || freedUids.has(uid))
      .map((machine) => toGoing(machine, before));
    return { ...noEffect(group.name), removed: going.length, going };
  });
  const created = after.groups
    .filter((group) => !findGroup(before.groups, group))
    .map((group): GroupEffect => {
      const { desired, obstacle } = courseOf(group, after);
      const blocked = obstacle && { obstacle, unreplaced: 0, left: 0 };
      return { ...noEffect(group.name), added: desired, heldBy: holdOf(group), ...(blocked && { blocked }) };
    });
  const ungrouped = after.machines
    .filter(({ uid, deletedAt }) => (deletedAt ? freedUids : after.deleted).has(uid))
    .filter((machine) => !before.groups.some((group) => ownsMachine(group, machine)))
    .map((machine) => ({
      ...noEffect(machine.machineSet ?? machine.name),
      [machine.machineSet ? 'replaced' : 'removed']: 1,
      going: [toGoing(machine, after)],
    }));
  return [...changed, ...created, ...ungrouped].filter(
    ({ added, removed, replaced, outdated }) => added + removed + replaced + outdated > 0,
  );
}
