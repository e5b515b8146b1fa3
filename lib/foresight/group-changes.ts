import type { Capacity } from '@/lib/capi/capacity';
import { findGroup, machinesOf } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import { standstillOf, type Hold } from '@/lib/capi/pause';
import type { Scope } from '@/lib/capi/settings/setting';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { topologyOutcomes, type GroupOutcome } from '@/lib/capi/topology/reconcile';
import type { Reboot } from '@/lib/plan/node-impact';
import { subjectFor, type Subject } from '@/lib/plan/subject';
import type { Write } from '@/lib/plan/write';
import { holdsLeft, type HeldDeletion } from './machines/deletions';
import { successorOf, type GroupEffect } from './machines/machines';
import { situationAfter, writtenObjects } from './machines/situation';

/** A group on both sides of a plan. A new one has no `before`, and a deleted one no `after`. */
export interface GroupChange {
  name: string;
  before?: Scope;
  after?: Scope;
  /** Without those that are being deleted already, which are `deleting`. */
  machines: Machine[];
  deleting: Machine[];
  effect?: GroupEffect;
  /** The deletions that the plan tries to help along, and that still wait. */
  stillHeld?: HeldDeletion[];
  /** The pause that keeps a change in place from its nodes. */
  standstill?: Hold;
  /** The size of its new machines, as the operator has stated it. */
  statedSize?: Capacity;
  /** What its ClusterClass makes of the plan. */
  topology?: GroupOutcome;
}

/** A machine that belongs to no group stands for itself, or for its MachineSet. */
export function subjectOfGroup({ name, before, after, machines }: GroupChange): Subject {
  const kind = (before ?? after)?.group.kind ?? (machines[0]?.machineSet ? 'MachineSet' : 'Machine');
  return subjectFor(kind, { name });
}

export function subjectOfPool({ pool }: Reboot): Subject {
  return subjectFor('MachineConfigPool', { name: pool });
}

/** One entry for every group of the cluster, whether the plan changes it or not. */
export function groupChangesOf(
  snapshot: ClusterSnapshot,
  writes: Write[],
  effects: GroupEffect[],
  now: number,
): GroupChange[] {
  const situation = situationAfter(snapshot, writes, now, {});
  const [old, next] = [snapshot.objects, situation.objects];
  const [oldGroups, nextGroups] = [groupsIn(snapshot.ref, old), situation.groups];
  const going = new Set(effects.flatMap((effect) => effect.going.map(({ uid }) => uid)));
  const cluster = nextGroups[0]?.cluster;
  const outcomes = cluster ? topologyOutcomes(cluster, old, writtenObjects(old, writes)) : [];
  const groupChanges: GroupChange[] = [
    ...oldGroups.map((group) => {
      const successor = successorOf(group, nextGroups);
      const after = successor && { group: successor, objects: next };
      const own = machinesOf(group, snapshot.machines);
      return {
        name: group.name,
        before: { group, objects: old },
        after,
        topology: outcomes.find((each) => successorOf(group, [each.group])),
        standstill: after && standstillOf(after, now),
        machines: own.filter(({ deletedAt }) => !deletedAt),
        deleting: own.filter(({ deletedAt }) => deletedAt),
        stillHeld: holdsLeft(
          own.filter(({ deletedAt, uid }) => deletedAt && !going.has(uid)),
          situation,
          !after,
        ),
      };
    }),
    ...nextGroups
      .filter((group) => !findGroup(oldGroups, group))
      .map((group) => ({ name: group.name, after: { group, objects: next }, machines: [], deleting: [] })),
  ];
  for (const effect of effects) {
    const isGoing = ({ uid }: Machine): boolean => uid === effect.going[0]?.uid;
    const change = groupChanges.find(
      ({ name, machines, deleting }) =>
        name === effect.group && (effect.going.length === 0 || [...machines, ...deleting].some(isGoing)),
    );
    if (change) change.effect = effect;
    else
      groupChanges.push({
        name: effect.group,
        machines: snapshot.machines.filter(isGoing),
        deleting: [],
        effect,
      });
  }
  return groupChanges;
}
