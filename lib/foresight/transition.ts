/** A plan, whichever form made it, as what happens to nodes: which leave, which come and which change. */
import { isKind } from '@/lib/capi/api';
import { SKIP_DRAIN } from '@/lib/capi/deletion';
import type { Machine } from '@/lib/capi/machine';
import { SETTINGS } from '@/lib/capi/settings';
import { readMetadata } from '@/lib/capi/settings/home';
import { desiredOf } from '@/lib/capi/settings/scaling';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import { subjectOf, type Disruption, type Plan, type Reboot } from '@/lib/changes/plan';
import { isLocal, type ClusterRef } from '@/lib/cluster-ref';
import { leewayOf, type GroupEffect } from '@/lib/impact/machines';
import { inDeletionOrder } from '@/lib/impact/victims';
import { NODE } from '@/lib/kube/node';
import { alterationsOf, mayRepel, type Alteration } from './alterations';
import { groupShifts, type GroupShift } from './groups';

export interface Exit {
  /** Missing for a machine that never got a node. */
  node?: string;
  /** `drain` leaves the node standing, `retire` drains and destroys it, and `remove` asks no budget. */
  how: 'drain' | 'retire' | 'remove';
  /** Nodes of one wave lose their pods at the same time. */
  wave: string;
  /** The UIDs of pods that are left where they are. */
  spares?: string[];
  timeoutSeconds?: number;
}

/** Nodes that leave and come in one sequence. */
export interface Lane {
  shift?: GroupShift;
  reboot?: Reboot;
  exits: Exit[];
  /** How many of `exits` happen. Fewer than all when Cluster API has the choice. */
  leaving: number;
  arriving: number;
  /** How many machines can be made before one has gone, and how many can go before one has come. */
  room: number;
  spare: number;
}

export interface Transition {
  shifts: GroupShift[];
  lanes: Lane[];
  alterations: Map<string, Alteration>;
  deletedPods: { namespace: string; uid?: string }[];
  /** Whether any object is changed, rather than made or deleted. */
  edits: boolean;
  /** The planner knows that machines may move in ways that the writes do not show. */
  uncounted: boolean;
}

function laneOf(shift: GroupShift, effect: GroupEffect, deleted: Set<string | undefined>): Lane {
  const { machines, after } = shift;
  const scope = after ?? shift.before;
  const uids = new Set(effect.going.map(({ uid }) => uid));
  const going = machines.filter(({ uid }) => uids.has(uid));
  const desired = (after && desiredOf(after.group)) ?? 0;
  const leeway =
    after && effect.replaced > 0 && going.some(({ uid }) => !deleted.has(uid)) && leewayOf(after, desired);
  const undrained = scope && SKIP_DRAIN in readMetadata(scope.group, { of: 'machines', map: 'annotations' });
  const toExit = ({ nodeName }: Machine, index: number): Exit => ({
    node: nodeName,
    how: undrained ? 'remove' : 'retire',
    wave: leeway ? `${shift.name} ${Math.floor(index / (effect.pace?.atOnce ?? 1))}` : 'now',
    timeoutSeconds: (scope && SETTINGS.nodeDrainTimeout.read(scope)) || undefined,
  });
  const exits = (scope ? inDeletionOrder(scope, going) : going).map(toExit);
  return {
    shift,
    exits,
    leaving: effect.certain ? exits.length : Math.min(effect.removed + effect.replaced, exits.length),
    arriving: after ? effect.added + effect.replaced : 0,
    room: leeway ? desired + leeway.surge - machines.length : effect.added - effect.removed,
    spare: leeway ? machines.length - desired + leeway.unavailable : Infinity,
  };
}

function rebootLane(reboot: Reboot): Lane {
  const { pool, atOnce, nodes } = reboot;
  const exits = nodes.map(({ name }, index): Exit => ({
    node: name,
    how: 'drain',
    wave: `${pool} ${Math.floor(index / atOnce)}`,
  }));
  return { reboot, exits, leaving: exits.length, arriving: exits.length, room: 0, spare: atOnce };
}

export interface Planned {
  cluster: ClusterRef;
  plan: Pick<Plan, 'writes' | 'disrupts' | 'reboots' | 'warnings'>;
  snapshot?: ClusterSnapshot;
  effects: GroupEffect[];
}

export function transitionOf({ cluster, plan, snapshot, effects }: Planned, now: number): Transition {
  const shifts = snapshot ? groupShifts(snapshot, plan.writes, effects, now) : [];
  const inside = plan.writes.filter(({ on }) => on === 'workload' || isLocal(cluster));
  const deletions = inside.filter(({ after }) => !after).map(subjectOf);
  const deleted = new Set(
    plan.writes.filter(({ after }) => !after).map((write) => subjectOf(write).metadata.uid),
  );
  const lanes = shifts.flatMap((shift) => (shift.effect ? laneOf(shift, shift.effect, deleted) : []));

  const removals = deletions
    .filter((object) => isKind(object, NODE))
    .map(({ metadata }): Disruption => ({ node: metadata.name, how: 'remove' }));
  const disrupted = new Map([...(plan.disrupts ?? []), ...removals].map((each) => [each.node, each]));
  for (const exit of lanes.flatMap(({ exits }) => exits)) {
    if (disrupted.get(exit.node ?? '')?.how === 'remove') exit.how = 'remove';
    disrupted.delete(exit.node ?? '');
  }
  const exits = [...disrupted.values()].map((each): Exit => ({
    ...each,
    wave: each.how === 'drain' ? each.node : 'now',
  }));
  return {
    shifts,
    lanes: [
      ...lanes,
      ...(plan.reboots ?? []).map(rebootLane),
      { exits, leaving: exits.length, arriving: 0, room: 0, spare: Infinity },
    ],
    alterations: alterationsOf(shifts, inside),
    deletedPods: deletions
      .filter((object) => isKind(object, { group: '', kind: 'Pod' }))
      .map(({ metadata: { namespace = '', uid } }) => ({ namespace, uid })),
    edits: plan.writes.some(({ before, after }) => before && after),
    uncounted: plan.warnings.some(({ kind }) => kind === 'uncounted'),
  };
}

export function exitsOf({ lanes }: Transition): (Exit & { node: string })[] {
  return lanes.flatMap(({ exits }) => exits).filter((exit): exit is Exit & { node: string } => !!exit.node);
}

/** Most changes cannot touch a pod, and their review reads none. */
export function concernsPods(transition: Transition): boolean {
  const { alterations, deletedPods } = transition;
  return exitsOf(transition).length + deletedPods.length > 0 || [...alterations.values()].some(mayRepel);
}
