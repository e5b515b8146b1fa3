/** What a plan does to machines, worked out from the objects before and after, whichever form made it. */
import equal from 'fast-deep-equal';
import { findGroup, isTopology, ownsMachine, pauseOf, type Group } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import { rollingFields } from '@/lib/capi/rollout';
import { SETTINGS } from '@/lib/capi/settings';
import { desiredOf } from '@/lib/capi/settings/scaling';
import type { Scope } from '@/lib/capi/settings/setting';
import { DEFAULTS } from '@/lib/capi/settings/values';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { subjectOf, type Write } from '@/lib/changes/plan';
import { scaled } from '@/lib/kube/int-or-percent';
import { refOf, sameObject, type KubeObject } from '@/lib/kube/object';
import { scaleDownVictims } from './victims';

export interface Pace {
  atOnce: number;
  fewestAvailable: number;
  mostExisting: number;
}

export interface GroupEffect {
  group: string;
  added: number;
  removed: number;
  replaced: number;
  /** Under OnDelete: machines that stay until someone deletes them. */
  outdated: number;
  pace?: Pace;
  /** The machines that go. Unless `certain`, it is only known that they are among these. */
  going: { name: string; uid: string }[];
  certain: boolean;
  /** The pause that keeps it from starting. */
  heldBy?: ReturnType<typeof pauseOf>;
}

/** The objects as they will be once the writes have landed. */
export function objectsAfter(objects: KubeObject[], writes: Write[]): KubeObject[] {
  const own = writes.filter(({ on }) => on === 'management');
  const untouched = objects.filter(
    (object) => !own.some((write) => sameObject(refOf(subjectOf(write)), refOf(object))),
  );
  return [...untouched, ...own.flatMap(({ after }) => after ?? [])];
}

function paceOf(scope: Scope, desired: number, machines: Machine[]): Pace {
  const surge = scaled(SETTINGS.maxSurge.read(scope) ?? DEFAULTS.maxSurge, desired, 'up');
  const allowed = scaled(SETTINGS.maxUnavailable.read(scope) ?? DEFAULTS.maxUnavailable, desired, 'down');
  const unavailable = Math.min(surge === 0 ? Math.max(allowed, 1) : allowed, desired);
  return {
    atOnce: Math.min(surge + unavailable, desired, machines.length),
    fewestAvailable: Math.min(desired - unavailable, machines.filter(({ ready }) => ready).length),
    mostExisting: Math.max(desired + Math.min(surge, machines.length), machines.length),
  };
}

/** The machines that the change makes due for replacement, or releases from waiting. */
function dueMachines(before: Scope, after: Scope, machines: Machine[]): Machine[] {
  if (!equal(rollingFields(before), rollingFields(after))) return machines;
  const waits = (scope: Scope): boolean =>
    SETTINGS.strategy.read(scope) === 'OnDelete' || !!pauseOf(scope.group);
  return waits(before) && !waits(after) ? machines.filter(({ outdated }) => outdated) : [];
}

function effectOn(
  name: string,
  before: Scope | undefined,
  after: Scope | undefined,
  machines: Machine[],
): GroupEffect {
  const none: GroupEffect = {
    group: name,
    added: 0,
    removed: 0,
    replaced: 0,
    outdated: 0,
    going: [],
    certain: true,
  };
  const identify = (list: Machine[]): GroupEffect['going'] =>
    list.map((machine) => ({ name: machine.name, uid: machine.uid }));
  if (!after) return { ...none, removed: machines.length, going: identify(machines) };
  const desired = desiredOf(after.group) ?? 0;
  const pause = pauseOf(after.group);
  if (!before) return { ...none, added: desired, heldBy: pause };

  const growth = desired - (desiredOf(before.group) ?? 0);
  const removed = Math.max(-growth, 0);
  const victims = scaleDownVictims(after, machines, removed, desired);
  const due = dueMachines(before, after, machines);
  const survivors = Math.min(due.length, desired);
  const rolls = survivors > 0 && SETTINGS.strategy.read(after) !== 'OnDelete';
  const everyoneGoes = rolls && due.length === machines.length;
  const going = victims ? [...new Set([...victims, ...(rolls ? due : [])])] : machines;
  return {
    ...none,
    added: Math.max(growth, 0),
    removed,
    ...(rolls ? { replaced: survivors, pace: paceOf(after, desired, machines) } : { outdated: survivors }),
    going: identify(going),
    certain: !!victims || everyoneGoes,
    heldBy: pause === 'rollout' && !rolls ? undefined : pause,
  };
}

/** One entry for each group whose machines change. */
export function machineEffects(snapshot: ClusterSnapshot, writes: Write[]): GroupEffect[] {
  const [old, next] = [snapshot.objects, objectsAfter(snapshot.objects, writes)];
  const [oldGroups, nextGroups] = [groupsIn(snapshot.ref, old), groupsIn(snapshot.ref, next)];
  // A topology's generated object outlives its entry for a moment, but is not a group that stays.
  const successorOf = (group: Group): Group | undefined =>
    nextGroups.find(
      (other) =>
        other.name === group.name && other.kind === group.kind && isTopology(other) === isTopology(group),
    );
  const born = nextGroups.filter((group) => !findGroup(oldGroups, group));
  return [
    ...oldGroups.map((group) => {
      const successor = successorOf(group);
      const machines = snapshot.machines.filter(
        (machine) => ownsMachine(group, machine) && !machine.deletedAt,
      );
      return effectOn(
        group.name,
        { group, objects: old },
        successor && { group: successor, objects: next },
        machines,
      );
    }),
    ...born.map((group) => effectOn(group.name, undefined, { group, objects: next }, [])),
  ].filter(({ added, removed, replaced, outdated }) => added + removed + replaced + outdated > 0);
}
