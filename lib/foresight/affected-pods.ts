/** The pods that a transition takes off their nodes, or would not let back on. */
import { budgetFinder, type Budget } from '@/lib/kube/budgets';
import { whyItStays } from '@/lib/kube/drain-filters';
import { isFinished, type Pod } from '@/lib/kube/pod';
import type { Taint } from '@/lib/kube/taints';
import { secondsUntilDeleted, untoleratedTaints } from '@/lib/kube/tolerations';
import type { Subject } from '@/lib/plan/subject';
import { labelMisfits, ruleMisfits, type Host } from '@/lib/scheduling/fit';
import { drainBehavior } from './drain-behavior';
import type { DeletionCause, PlacedPod } from './kinds';
import { addedTaints, nodeAfter, type NodeChange } from './node-changes';
import { uniqueSubjects, workloadOf } from './subjects';
import type { NodeExit, Transition } from './transition';
import type { DaemonSet, WorkloadView } from './workload-view';

/** What happens to a pod. */
type Fate =
  | { kind: 'evicted' }
  | { kind: 'deleted'; cause: DeletionCause }
  /** It makes way for a pod of the workload `by`, which has a higher priority. */
  | { kind: 'preempted'; by: Subject }
  /** It keeps running where it is, but the scheduler would not place it there again. */
  | { kind: 'excluded' }
  /** The same for a DaemonSet's pod, which has no other node to try. */
  | { kind: 'daemon-excluded'; taint: Taint };

export interface AffectedPod {
  pod: Pod;
  /** For a pod without a controller, the pod itself. */
  workload: Subject;
  fate: Fate;
  exit?: NodeExit;
  /** False when Cluster API may choose other machines than its own. */
  certain: boolean;
  budgets: Budget[];
}

export const isRunning = (pod: Pod): boolean => !isFinished(pod) && !pod.deleting;
export const isDaemon = ({ owner }: Pod): boolean => owner?.kind === 'DaemonSet';
/** Whether the scheduler will be asked to place a successor. */
export const isRescheduled = (pod: Pod): boolean => !!pod.owner && !whyItStays(pod);

export const leavesNode = ({ fate }: Pick<AffectedPod, 'fate'>): boolean =>
  fate.kind === 'evicted' || fate.kind === 'deleted';
export const allCertain = (pods: AffectedPod[]): boolean => pods.every(({ certain }) => certain);

export function workloadsOf(pods: AffectedPod[]): Subject[] {
  return uniqueSubjects(pods.map(({ workload }) => workload));
}

export function toPlacedPod({ pod: { namespace, name, node = '' } }: Pick<AffectedPod, 'pod'>): PlacedPod {
  return { namespace, name, node };
}

const deleted = (cause: DeletionCause): Fate => ({ kind: 'deleted', cause });

function fateOnExit(pod: Pod, exit: NodeExit, view: WorkloadView): Fate | undefined {
  if (whyItStays(pod) || exit.spares?.includes(pod.uid)) return undefined;
  if (exit.how === 'remove') return deleted({ kind: 'node-not-drained' });
  const { behavior, reason } = drainBehavior(pod, exit, view);
  if (behavior !== 'Skip') return { kind: 'evicted' };
  return deleted({ kind: 'skips-drain', ...(reason.kind === 'rule' && { rule: reason.rule }) });
}

function fateOnChange(
  pod: Pod,
  before: Host,
  after: Host,
  change: NodeChange,
  daemonSet?: DaemonSet,
): Fate | undefined {
  if (pod.mirror) return undefined;
  const { tolerations } = pod.demands;
  const added = addedTaints(change);
  const noExecute = added.find((taint) => secondsUntilDeleted([taint], tolerations) < Infinity);
  if (noExecute) {
    const seconds = secondsUntilDeleted(added, tolerations);
    return deleted(
      seconds > 0
        ? { kind: 'toleration-expires', taint: noExecute, seconds }
        : { kind: 'taint-not-tolerated', taint: noExecute },
    );
  }
  if (!isDaemon(pod)) {
    const newlyExcluded =
      ruleMisfits(pod.demands, after).length > 0 && ruleMisfits(pod.demands, before).length === 0;
    return pod.owner && newlyExcluded ? { kind: 'excluded' } : undefined;
  }
  // A DaemonSet's pod is pinned by name in place of the DaemonSet's own affinity.
  const wanted = daemonSet?.pod.demands ?? pod.demands;
  if (labelMisfits(wanted, after).length > labelMisfits(wanted, before).length)
    return deleted({ kind: 'node-not-selected' });
  const [taint] = untoleratedTaints(added, tolerations);
  return taint && { kind: 'daemon-excluded', taint };
}

/** A pod that is affected in several ways counts once, with what happens to it first. */
export function affectedPodsOf(
  { sequences, nodeChanges, deletedPods }: Transition,
  view: WorkloadView,
): AffectedPod[] {
  const budgetsOf = budgetFinder(view.budgets);
  const daemonSets = new Map(view.daemonSets.map((daemonSet) => [daemonSet.uid, daemonSet]));
  const affected = new Map<string, AffectedPod>();
  function add(pod: Pod, fate: Fate | undefined, exit?: NodeExit, certain = true): void {
    if (!fate || !isRunning(pod) || affected.has(pod.uid)) return;
    affected.set(pod.uid, {
      pod,
      workload: workloadOf(view, pod),
      fate,
      exit,
      certain,
      budgets: budgetsOf(pod),
    });
  }

  for (const { namespace, uid } of deletedPods) {
    const pod = view.podsIn(namespace).find((each) => each.uid === uid);
    if (pod?.node) add(pod, deleted({ kind: 'requested' }));
  }
  const excluded: [Pod, Fate][] = [];
  for (const node of view.nodes) {
    const change = nodeChanges.get(node.name);
    if (!change) continue;
    const after = nodeAfter(node, change);
    for (const pod of view.podsOn(node.name)) {
      const fate = fateOnChange(pod, node, after, change, daemonSets.get(pod.owner?.uid));
      if (fate && !leavesNode({ fate })) excluded.push([pod, fate]);
      else add(pod, fate);
    }
  }
  const leavingNodes = new Set<string | undefined>();
  for (const { exits, leaving } of sequences) {
    for (const exit of exits) {
      leavingNodes.add(exit.node);
      for (const pod of exit.node ? view.podsOn(exit.node) : [])
        add(pod, fateOnExit(pod, exit, view), exit, leaving === exits.length);
    }
  }
  for (const [pod, fate] of excluded) if (!leavingNodes.has(pod.node)) add(pod, fate);
  return [...affected.values()];
}
