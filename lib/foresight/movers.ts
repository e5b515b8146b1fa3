/** The pods that a transition takes off their nodes, or would not let back on. */
import { whyItStays } from '@/lib/drain/filters';
import { isFinished, type Pod } from '@/lib/kube/pod';
import { formatTaint } from '@/lib/kube/taints';
import { labelMisfits, ruleMisfits, type Host } from '@/lib/scheduling/fit';
import { secondsUntilDeleted, untoleratedTaints } from '@/lib/scheduling/tolerations';
import { formatAge } from '@/lib/kube/duration';
import { addedTaints, altered, type Alteration } from './alterations';
import { budgetFinder, type Budget } from './budgets';
import type { Exit, Transition } from './transition';
import type { Daemon, WorkloadView } from './view';

export interface Mover {
  pod: Pod;
  /** `namespace/name` of the pod, and of its workload, which for a pod without a controller is the same. */
  id: string;
  workload: string;
  kind: string;
  /** `barred` keeps running where it is, but would not be placed there again. */
  fate: 'evicted' | 'deleted' | 'barred';
  /** Why it is deleted or barred. */
  cause?: string;
  exit?: Exit;
  /** False when Cluster API may choose other machines than its own. */
  certain: boolean;
  budgets: Budget[];
}

type Verdict = Pick<Mover, 'fate' | 'cause'>;

export const DRAIN_LABEL = 'cluster.x-k8s.io/drain';

export const isRunning = (pod: Pod): boolean => !isFinished(pod) && !pod.deleting;
export const isDaemon = ({ owner }: Pod): boolean => owner?.kind === 'DaemonSet';
/** Whether the scheduler will be asked to place a successor. */
export const comesBack = (pod: Pod): boolean => !!pod.owner && !whyItStays(pod);

export function workloadOf(view: WorkloadView, pod: Pod): Pick<Mover, 'workload' | 'kind'> {
  const { kind = 'Pod', name = pod.name } = view.parentOf(pod) ?? {};
  return { kind, workload: `${pod.namespace}/${name}` };
}

function onExit(pod: Pod, { how, spares, node }: Exit): Verdict | undefined {
  if (whyItStays(pod) || spares?.includes(pod.uid)) return undefined;
  if (how === 'remove') return { fate: 'deleted', cause: `${node} is not drained` };
  if (how === 'retire' && pod.labels[DRAIN_LABEL] === 'skip')
    return { fate: 'deleted', cause: `its label ${DRAIN_LABEL} skips the drain` };
  return { fate: 'evicted' };
}

function onAlteration(
  pod: Pod,
  host: Host,
  next: Host,
  alteration: Alteration,
  daemon?: Daemon,
): Verdict | undefined {
  if (pod.mirror) return undefined;
  const { tolerations } = pod.demands;
  const added = addedTaints(alteration);
  const killer = added.find((taint) => secondsUntilDeleted([taint], tolerations) < Infinity);
  if (killer) {
    const seconds = secondsUntilDeleted(added, tolerations);
    const patience =
      seconds > 0 ? `tolerates ${formatTaint(killer)} for ${formatAge(seconds * 1000)}` : undefined;
    return { fate: 'deleted', cause: patience ?? `does not tolerate ${formatTaint(killer)}` };
  }
  if (!isDaemon(pod)) {
    const newlyBarred =
      ruleMisfits(pod.demands, next).length > 0 && ruleMisfits(pod.demands, host).length === 0;
    return pod.owner && newlyBarred ? { fate: 'barred' } : undefined;
  }
  // A DaemonSet's pod is pinned by name in place of the DaemonSet's own affinity.
  const wanted = daemon?.demands ?? pod.demands;
  if (labelMisfits(wanted, next).length > labelMisfits(wanted, host).length)
    return { fate: 'deleted', cause: 'its DaemonSet no longer selects the node' };
  const [taint] = untoleratedTaints(added, tolerations);
  return taint && { fate: 'barred', cause: `does not tolerate ${formatTaint(taint)}` };
}

export function moversOf({ lanes, alterations, deletedPods }: Transition, view: WorkloadView): Mover[] {
  const budgetsOf = budgetFinder(view.budgets);
  const daemons = new Map(view.daemons.map((daemon) => [daemon.uid, daemon]));
  const movers = new Map<string, Mover>();
  function add(pod: Pod, verdict: Verdict | undefined, exit?: Exit, certain = true): void {
    if (!verdict || !isRunning(pod) || movers.has(pod.uid)) return;
    const id = `${pod.namespace}/${pod.name}`;
    const { kind, workload } = workloadOf(view, pod);
    const { fate, cause } = verdict;
    movers.set(pod.uid, { pod, id, workload, kind, fate, cause, exit, certain, budgets: budgetsOf(pod) });
  }

  for (const { namespace, uid } of deletedPods) {
    const pod = view.podsIn(namespace).find((each) => each.uid === uid);
    if (pod?.node) add(pod, { fate: 'deleted' });
  }
  const barred: [Pod, Verdict][] = [];
  for (const node of view.nodes) {
    const alteration = alterations.get(node.name);
    if (!alteration) continue;
    const next = altered(node, alteration);
    for (const pod of view.podsOn(node.name)) {
      const verdict = onAlteration(pod, node, next, alteration, daemons.get(pod.owner?.uid));
      if (verdict?.fate === 'barred') barred.push([pod, verdict]);
      else add(pod, verdict);
    }
  }
  const leavingNodes = new Set<string | undefined>();
  for (const { exits, leaving } of lanes) {
    for (const exit of exits) {
      leavingNodes.add(exit.node);
      for (const pod of exit.node ? view.podsOn(exit.node) : [])
        add(pod, onExit(pod, exit), exit, leaving === exits.length);
    }
  }
  for (const [pod, verdict] of barred) if (!leavingNodes.has(pod.node)) add(pod, verdict);
  return [...movers.values()];
}
