/** What a plan does to machines, worked out from the objects before and after, whichever form made it. */
import { isKind, MACHINE } from '@/lib/capi/api';
import { findGroup, isTopology, machinesOf, ownsMachine, type Group } from '@/lib/capi/group';
import { toMachine, type Machine } from '@/lib/capi/machine';
import { holdOf, standstillOf, type Hold } from '@/lib/capi/pause';
import { SETTINGS } from '@/lib/capi/settings';
import { desiredOf } from '@/lib/capi/settings/scaling';
import type { Scope } from '@/lib/capi/settings/setting';
import { DEFAULTS } from '@/lib/capi/settings/values';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { subjectOf, type Write } from '@/lib/changes/plan';
import { scaled } from '@/lib/kube/int-or-percent';
import { refOf, sameObject, type KubeObject } from '@/lib/kube/object';
import { dueMachines } from './due';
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
  heldBy?: Hold;
}

/** The objects as they will be once the writes have landed. */
export function objectsAfter(objects: KubeObject[], writes: Write[]): KubeObject[] {
  const own = writes.filter(({ on }) => on === 'management');
  const untouched = objects.filter(
    (object) => !own.some((write) => sameObject(refOf(subjectOf(write)), refOf(object))),
  );
  return [...untouched, ...own.flatMap(({ after }) => after ?? [])];
}

/** How far a rollout may go above and below the desired count. */
export function leewayOf(scope: Scope, desired: number): { surge: number; unavailable: number } {
  const surge = scaled(SETTINGS.maxSurge.read(scope) ?? DEFAULTS.maxSurge, desired, 'up');
  const allowed = scaled(SETTINGS.maxUnavailable.read(scope) ?? DEFAULTS.maxUnavailable, desired, 'down');
  return { surge, unavailable: Math.min(surge === 0 ? Math.max(allowed, 1) : allowed, desired) };
}

function paceOf(scope: Scope, desired: number, machines: Machine[]): Pace {
  const { surge, unavailable } = leewayOf(scope, desired);
  return {
    atOnce: Math.min(surge + unavailable, desired, machines.length),
    fewestAvailable: Math.min(desired - unavailable, machines.filter(({ ready }) => ready).length),
    mostExisting: Math.max(desired + Math.min(surge, machines.length), machines.length),
  };
}

/** Deleted machines all go at once, and each is replaced only when it is gone. */
function paceOfDeleting({ machines, deleted }: Members, replaced: number): Pace {
  const fewestAvailable = machines.filter((machine) => machine.ready && !deleted.includes(machine)).length;
  return { atOnce: replaced, fewestAvailable, mostExisting: machines.length };
}

/** A group's machines as the plan leaves them, and those of them that it deletes. */
interface Members {
  machines: Machine[];
  deleted: Machine[];
}

function noEffect(group: string): GroupEffect {
  return { group, added: 0, removed: 0, replaced: 0, outdated: 0, going: [], certain: true };
}

function identify(machines: Machine[]): GroupEffect['going'] {
  return [...new Set(machines)].map(({ name, uid }) => ({ name, uid }));
}

function effectOn(before: Scope, after: Scope, members: Members, now: number): GroupEffect {
  const { machines, deleted } = members;
  const desired = desiredOf(after.group) ?? 0;
  // A count that was changed during a pause takes effect when the pause ends. A pool may have no Machines.
  const catchesUp = standstillOf(before, now) && !standstillOf(after, now) && after.group.role !== 'pool';
  const growth = desired - (catchesUp ? machines.length : (desiredOf(before.group) ?? 0));
  const shrink = Math.max(-growth, 0);
  const victims = scaleDownVictims(after, members, shrink, desired);

  const due = dueMachines(before, after, machines, now);
  const rolls = due.length > 0 && desired > 0 && SETTINGS.strategy.read(after) !== 'OnDelete';
  const leaving = new Set([...deleted, ...(rolls ? due : [])]);
  const places = Math.max(desired - (machines.length - leaving.size), 0);
  const replaced = rolls ? Math.min(leaving.size, places) : Math.max(deleted.length - shrink, 0);
  const removed = rolls ? Math.max(shrink, leaving.size - replaced) : shrink;
  const certain = !!victims || (rolls && leaving.size >= replaced + removed);
  const pause = holdOf(after.group);
  const standstill = growth === 0 ? undefined : standstillOf(after, now);
  return {
    group: before.group.name,
    added: Math.max(growth, 0),
    removed,
    replaced,
    outdated: rolls ? 0 : Math.min(due.length, desired),
    ...(replaced > 0 && {
      pace: rolls ? paceOf(after, desired, machines) : paceOfDeleting(members, replaced),
    }),
    going: identify(certain ? [...(victims ?? []), ...leaving] : machines),
    certain,
    heldBy: standstill ?? (pause === 'cluster' || rolls ? pause : undefined),
  };
}

function membersAfter(machines: Machine[], writes: Write[]): Members {
  const written = new Map(
    writes
      .filter((write) => write.on === 'management' && isKind(subjectOf(write), MACHINE))
      .map((write) => [subjectOf(write).metadata.uid, write.after]),
  );
  const present = machines
    .filter(({ deletedAt }) => !deletedAt)
    .map((machine) => {
      const after = written.get(machine.uid);
      return after ? toMachine(after) : machine;
    });
  return { machines: present, deleted: present.filter(({ uid }) => written.has(uid) && !written.get(uid)) };
}

/** A topology's generated object outlives its entry for a moment, but is not a group that stays. */
export function successorOf(group: Group, nextGroups: Group[]): Group | undefined {
  return nextGroups.find(
    (other) =>
      other.name === group.name && other.kind === group.kind && isTopology(other) === isTopology(group),
  );
}

/** One entry for each group whose machines change. Without `now`, a scheduled restart counts as due. */
export function machineEffects(snapshot: ClusterSnapshot, writes: Write[], now = Infinity): GroupEffect[] {
  const [old, next] = [snapshot.objects, objectsAfter(snapshot.objects, writes)];
  const [oldGroups, nextGroups] = [groupsIn(snapshot.ref, old), groupsIn(snapshot.ref, next)];
  const all = membersAfter(snapshot.machines, writes);
  const changed = oldGroups.map((group): GroupEffect => {
    const members = { machines: machinesOf(group, all.machines), deleted: machinesOf(group, all.deleted) };
    const successor = successorOf(group, nextGroups);
    return successor
      ? effectOn({ group, objects: old }, { group: successor, objects: next }, members, now)
      : { ...noEffect(group.name), removed: members.machines.length, going: identify(members.machines) };
  });
  const born = nextGroups
    .filter((group) => !findGroup(oldGroups, group))
    .map((group) => ({ ...noEffect(group.name), added: desiredOf(group) ?? 0, heldBy: holdOf(group) }));
  const strays = all.deleted
    .filter((machine) => !oldGroups.some((group) => ownsMachine(group, machine)))
    .map((machine) => ({
      ...noEffect(machine.machineSet ?? machine.name),
      [machine.machineSet ? 'replaced' : 'removed']: 1,
      going: identify([machine]),
    }));
  return [...changed, ...born, ...strays].filter(
    ({ added, removed, replaced, outdated }) => added + removed + replaced + outdated > 0,
  );
}
