/** A plan, whichever form made it, as what happens to nodes: which leave, which come and which change. */
import { isKind } from '@/lib/capi/api';
import type { Machine } from '@/lib/capi/machine';
import { SETTINGS } from '@/lib/capi/settings';
import { desiredOf } from '@/lib/capi/settings/scaling';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import { isLocal, type ClusterRef } from '@/lib/kube/cluster-ref';
import { NODE } from '@/lib/kube/node';
import type { StringMap } from '@/lib/kube/object';
import type { Disruption, NodeImpact, Reboot, Withdrawal } from '@/lib/plan/node-impact';
import { targetOf, type Write } from '@/lib/plan/write';
import type { Subject } from '@/lib/plan/subject';
import { groupChangesOf, type GroupChange } from './group-changes';
import { rolloutLimitsOf, type GroupEffect } from './machines/machines';
import { awaitsVolumes } from './machines/deletions';
import { inDeletionOrder } from './machines/victims';
import { mayExcludePods, nodeChangesOf, type NodeChange } from './node-changes';

/** A node that loses its pods. */
export interface NodeExit {
  /** Missing for a machine that never got a node. */
  node?: string;
  /** `drain` leaves the node standing, and `remove` takes it away without asking any budget. */
  how: 'drain' | 'drain-and-delete' | 'remove';
  /** Nodes of one batch lose their pods at the same time. */
  batch: string;
  /** The UIDs of pods that are left where they are. */
  spares?: string[];
  timeoutSeconds?: number;
  /** After the drain, Cluster API waits without a limit until the node's volumes are detached. */
  awaitsVolumes?: boolean;
  /** Drain rules select Machines by these. */
  machineLabels?: StringMap;
}

/** The batch of whatever happens as soon as the plan is applied. */
export const IMMEDIATE_BATCH = 'immediate';

/** Nodes that leave and come in one order, as in a group's rollout. Sequences run side by side. */
export interface NodeSequence {
  group?: GroupChange;
  reboot?: Reboot;
  exits: NodeExit[];
  /** How many of `exits` happen. Fewer than all when Cluster API has the choice. */
  leaving: number;
  arriving: number;
  /** How many machines can be made before one has gone. */
  surge: number;
  /** How many machines can go before one has come. */
  unavailable: number;
}

export interface Transition {
  groupChanges: GroupChange[];
  sequences: NodeSequence[];
  /** By the node's name. */
  nodeChanges: Map<string, NodeChange>;
  deletedPods: { namespace: string; uid?: string }[];
  withdrawals: Withdrawal[];
  /** Whether any object is changed, rather than made or deleted. */
  edits: boolean;
  /** The planner knows that machines may move in ways that the writes do not show. */
  uncounted: boolean;
  otherClusters: Subject[];
  namesDestinations?: boolean;
  now: number;
}

function groupSequence(group: GroupChange, effect: GroupEffect): NodeSequence {
  const { machines, deleting, after } = group;
  const { added, removed, replaced, madeAlready = 0, rolls, blocked } = effect;
  const scope = after ?? group.before;
  const going = new Map(effect.going.map((machine) => [machine.uid, machine]));
  const freed = deleting.filter(({ uid }) => going.has(uid));
  const standing = machines.filter(({ uid }) => going.has(uid));
  const existing = machines.length + freed.length;
  const desired = (after && desiredOf(after.group)) ?? 0;
  // Nothing may count on new nodes where machines go that cannot be replaced.
  const comes = after && !(blocked && (!rolls || going.size <= blocked.unreplaced));
  const rollout = comes && rolls && replaced > 0 && rolloutLimitsOf(after, desired);
  const toExit = (machine: Machine, index: number): NodeExit => ({
    node: machine.nodeName,
    machineLabels: machine.labels,
    awaitsVolumes: !!scope && awaitsVolumes(machine, scope),
    how: going.get(machine.uid)?.undrained ? 'remove' : 'drain-and-delete',
    batch: rollout ? `${group.name} ${Math.floor(index / (effect.pace?.atOnce ?? 1))}` : IMMEDIATE_BATCH,
    timeoutSeconds: (scope && SETTINGS.nodeDrainTimeout.read(scope)) || undefined,
  });
  const exits = [...freed, ...(scope ? inDeletionOrder(scope, standing) : standing)].map(toExit);
  return {
    group,
    exits,
    leaving: effect.certain ? exits.length : Math.min(removed + replaced, exits.length),
    arriving: comes ? added + replaced - madeAlready : 0,
    surge: rollout ? desired + rollout.surge - existing : added - removed,
    unavailable: rollout ? existing - desired + rollout.unavailable : Infinity,
  };
}

function rebootSequence(reboot: Reboot): NodeSequence {
  const { pool, atOnce, nodes } = reboot;
  const exits = nodes.map(({ name }, index): NodeExit => ({
    node: name,
    how: 'drain',
    batch: `${pool} ${Math.floor(index / atOnce)}`,
  }));
  return { reboot, exits, leaving: exits.length, arriving: exits.length, surge: 0, unavailable: atOnce };
}

export interface TransitionInput {
  cluster: ClusterRef;
  writes: Write[];
  impact: NodeImpact;
  snapshot?: ClusterSnapshot;
  effects: GroupEffect[];
}

export function transitionOf(
  { cluster, writes, impact, snapshot, effects }: TransitionInput,
  now: number,
): Transition {
  const groupChanges = snapshot ? groupChangesOf(snapshot, writes, effects, now) : [];
  for (const change of groupChanges) change.statedSize = impact.statedSizes?.get(change.name);
  const workloadWrites = writes.filter(({ on }) => on === 'workload' || isLocal(cluster));
  const deletions = workloadWrites.filter(({ after }) => !after).map(targetOf);
  const ofGroups = groupChanges.flatMap((group) => (group.effect ? groupSequence(group, group.effect) : []));

  const removals = deletions
    .filter((object) => isKind(object, NODE))
    .map(({ metadata }): Disruption => ({ node: metadata.name, how: 'remove' }));
  const disrupted = new Map([...impact.disruptions, ...removals].map((each) => [each.node, each]));
  for (const exit of ofGroups.flatMap(({ exits }) => exits)) {
    if (disrupted.get(exit.node ?? '')?.how === 'remove') exit.how = 'remove';
    disrupted.delete(exit.node ?? '');
  }
  const exits = [...disrupted.values()].map((each): NodeExit => ({
    ...each,
    batch: each.how === 'drain' ? each.node : IMMEDIATE_BATCH,
  }));
  return {
    groupChanges,
    sequences: [
      ...ofGroups,
      ...impact.reboots.map(rebootSequence),
      { exits, leaving: exits.length, arriving: 0, surge: 0, unavailable: Infinity },
    ],
    nodeChanges: nodeChangesOf(groupChanges, workloadWrites),
    deletedPods: deletions
      .filter((object) => isKind(object, { group: '', kind: 'Pod' }))
      .map(({ metadata: { namespace = '', uid } }) => ({ namespace, uid })),
    withdrawals: impact.withdrawals ?? [],
    edits: writes.some(({ before, after }) => before && after),
    uncounted: !!impact.uncounted,
    otherClusters: impact.otherClusters ?? [],
    namesDestinations: impact.namesDestinations,
    now,
  };
}

export function exitsOf({ sequences }: Transition): (NodeExit & { node: string })[] {
  return sequences
    .flatMap(({ exits }) => exits)
    .filter((exit): exit is NodeExit & { node: string } => !!exit.node);
}

export function concernsPods(transition: Transition): boolean {
  const { nodeChanges, deletedPods } = transition;
  return (
    exitsOf(transition).length + deletedPods.length > 0 || [...nodeChanges.values()].some(mayExcludePods)
  );
}
