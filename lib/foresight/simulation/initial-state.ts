/** The cluster at the start of every simulation: its nodes as the plan changes them, and what is under way already. */
import { isUnreachable } from '@/lib/capi/drain';
import { autoscalingOf } from '@/lib/capi/settings/scaling';
import { budgetFinder, type BudgetFinder } from '@/lib/kube/budgets';
import { isFinished, type Pod } from '@/lib/kube/pod';
import type { Taint } from '@/lib/kube/taints';
import { ClusterState } from '@/lib/scheduling/cluster-state';
import type { Filter } from '@/lib/scheduling/filters/filter';
import type { Host } from '@/lib/scheduling/fit';
import { Scheduler } from '@/lib/scheduling/scheduler';
import { isDaemon, isRunning, type AffectedPod } from '@/lib/foresight/affected-pods';
import { nodeAfter } from '@/lib/foresight/node-changes';
import type { NodeSequence, Transition } from '@/lib/foresight/transition';
import type { WorkloadView } from '@/lib/foresight/workload-view';
import { exitChoicesOf, type ExitChoices } from './exit-choices';
import { groupTemplate, type NodeTemplate } from './node-templates';

export const MOST_SIMULATIONS = 24;

const OUTDATED: Taint = { key: 'node.cluster.x-k8s.io/outdated-revision', effect: 'PreferNoSchedule' };
/** A finalizer that has held a pod this long past its grace period is not about to let go. */
const FINALIZER_PATIENCE_MS = 60_000;

export interface PlannedSequence extends NodeSequence, ExitChoices {
  template?: NodeTemplate;
}

export interface InitialState {
  view: WorkloadView;
  /** Each simulation works on a fork of it. */
  scheduler: Scheduler;
  /** Makes one for the nodes as they are today. */
  withoutChange(): Scheduler;
  budgetsOf: BudgetFinder;
  sequences: PlannedSequence[];
  /** Groups that autoscale and are below their maximum. */
  scalable: NodeTemplate[];
  /** Pods that wait for a node already. They take the room that a change frees like any other. */
  pending: Pod[];
  terminating: Pod[];
  /** Those of the terminating pods that a finalizer holds. */
  stuck: Set<Pod>;
  deletedAtOnce: Pod[];
  /** Pods that stay, but would need another node after a restart. */
  excluded: Pod[];
  /** Nodes by name. On one that is unreachable, nobody is left to stop a pod. */
  notReady: Set<string | undefined>;
  unreachable: Set<string | undefined>;
  /** A pod of this priority has none to preempt. */
  lowestPriority: number;
}

/** Only a MachineDeployment's rollout taints the nodes whose turn is yet to come. */
function taintsOutdated({ group, unavailable }: NodeSequence): boolean {
  return group?.after?.group.role === 'worker' && unavailable < Infinity;
}

function hostsOf({ groupChanges, sequences, nodeChanges }: Transition, view: WorkloadView): Host[] {
  const draining = new Set(groupChanges.flatMap(({ deleting }) => deleting.map(({ nodeName }) => nodeName)));
  const outdated = new Set(
    sequences.filter(taintsOutdated).flatMap(({ exits }) => exits.map(({ node }) => node)),
  );
  return view.nodes.map((node) => {
    const change = nodeChanges.get(node.name);
    const host = change ? nodeAfter(node, change) : node;
    if (draining.has(node.name)) return { ...host, cordoned: true };
    const gainsTaint = outdated.has(node.name) && !host.taints.some(({ key }) => key === OUTDATED.key);
    return gainsTaint ? { ...host, taints: [...host.taints, OUTDATED] } : host;
  });
}

function isStuck({ uid, deletion }: Pod, { deletedPods, now }: Transition): boolean {
  return (
    !!deletion?.finalizers.length &&
    Date.parse(deletion.dueAt) + FINALIZER_PATIENCE_MS < now &&
    !deletedPods.some((each) => each.uid === uid)
  );
}

/** A DaemonSet's pod that somebody deletes comes back to the same node. */
function isDeletedAtOnce({ pod, fate, exit }: AffectedPod): boolean {
  return fate.kind === 'deleted' && !exit && !(isDaemon(pod) && fate.cause.kind === 'requested');
}

export function initialStateOf(
  transition: Transition,
  view: WorkloadView,
  affected: AffectedPod[],
  filters?: readonly Filter[],
): InitialState {
  const { podsOn, storage, namespaces } = view;
  const stateOf = (nodes: Host[]): ClusterState => ClusterState.of({ nodes, podsOn, storage, namespaces });
  const state = stateOf(hostsOf(transition, view));
  const terminating: Pod[] = [];
  let lowestPriority = Infinity;
  for (const { name } of view.nodes) {
    for (const pod of podsOn(name)) {
      if (pod.deleting && !isFinished(pod)) terminating.push(pod);
      lowestPriority = Math.min(lowestPriority, pod.demands.priority ?? 0);
    }
  }

  const nodesToday = new Map(view.nodes.map((node) => [node.name, node]));
  const growing = transition.groupChanges.filter(
    ({ effect, after }) => effect || (after && autoscalingOf(after.group)),
  );
  const templates = new Map(growing.map((group) => [group, groupTemplate(group, view, nodesToday)]));
  return {
    view,
    scheduler: new Scheduler(state, filters),
    withoutChange: () => new Scheduler(stateOf(view.nodes), filters),
    budgetsOf: budgetFinder(view.budgets),
    sequences: transition.sequences.map((sequence) => ({
      ...sequence,
      ...exitChoicesOf(sequence, state, MOST_SIMULATIONS),
      template: sequence.group && templates.get(sequence.group),
    })),
    scalable: [...templates.values()].flatMap((each) => (each && each.headroom > 0 ? each : [])),
    pending: podsOn('').filter((pod) => isRunning(pod) && !isDaemon(pod) && !pod.demands.unchecked),
    terminating,
    stuck: new Set(terminating.filter((pod) => isStuck(pod, transition))),
    deletedAtOnce: affected.filter(isDeletedAtOnce).map(({ pod }) => pod),
    excluded: affected.filter(({ fate }) => fate.kind === 'excluded').map(({ pod }) => pod),
    notReady: new Set(view.nodes.filter(({ ready }) => !ready).map(({ name }) => name)),
    unreachable: new Set(view.nodes.filter(isUnreachable).map(({ name }) => name)),
    lowestPriority,
  };
}
