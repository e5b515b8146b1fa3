import { findGroup, machinesOf } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import { standstillOf, type Hold } from '@/lib/capi/pause';
import type { Scope } from '@/lib/capi/settings/setting';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import type { Write } from '@/lib/changes/plan';
import { objectsAfter, successorOf, type GroupEffect } from '@/lib/impact/machines';

/** A group on both sides of a plan. A new one has no `before`, and a deleted one no `after`. */
export interface GroupShift {
  name: string;
  before?: Scope;
  after?: Scope;
  /** Without those that are being deleted already, which are `deleting`. */
  machines: Machine[];
  deleting: Machine[];
  effect?: GroupEffect;
  /** The pause that keeps a change in place from its nodes. */
  standstill?: Hold;
}

export function groupShifts(
  snapshot: ClusterSnapshot,
  writes: Write[],
  effects: GroupEffect[],
  now: number,
): GroupShift[] {
  const [old, next] = [snapshot.objects, objectsAfter(snapshot.objects, writes)];
  const [oldGroups, nextGroups] = [groupsIn(snapshot.ref, old), groupsIn(snapshot.ref, next)];
  const shifts: GroupShift[] = [
    ...oldGroups.map((group) => {
      const successor = successorOf(group, nextGroups);
      const after = successor && { group: successor, objects: next };
      const own = machinesOf(group, snapshot.machines);
      return {
        name: group.name,
        before: { group, objects: old },
        after,
        standstill: after && standstillOf(after, now),
        machines: own.filter(({ deletedAt }) => !deletedAt),
        deleting: own.filter(({ deletedAt }) => deletedAt),
      };
    }),
    ...nextGroups
      .filter((group) => !findGroup(oldGroups, group))
      .map((group) => ({ name: group.name, after: { group, objects: next }, machines: [], deleting: [] })),
  ];
  for (const effect of effects) {
    const isGoing = ({ uid }: Machine): boolean => uid === effect.going[0]?.uid;
    const shift = shifts.find(
      ({ name, machines }) => name === effect.group && (effect.going.length === 0 || machines.some(isGoing)),
    );
    if (shift) shift.effect = effect;
    else
      shifts.push({ name: effect.group, machines: snapshot.machines.filter(isGoing), deleting: [], effect });
  }
  return shifts;
}
