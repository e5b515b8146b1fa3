/** What the drain of a leaving node does with a pod that is on it by then. */
import { oncePer } from '@/lib/base/collections';
import { drainDecider, type DrainDecision } from '@/lib/capi/drain';
import { whyItStays } from '@/lib/kube/drain-filters';
import type { Pod } from '@/lib/kube/pod';
import type { NodeExit } from './transition';
import type { WorkloadView } from './workload-view';

const decidersOf = oncePer(({ nodes, drainPolicy }: WorkloadView) =>
  oncePer(({ node, machineLabels = {} }: NodeExit) =>
    drainDecider({ labels: machineLabels, node: nodes.find(({ name }) => name === node) }, drainPolicy),
  ),
);

/** Only Cluster API knows drain rules and the drain label. Other drains work as `kubectl drain` does. */
export function drainBehavior(pod: Pod, exit: NodeExit, view: WorkloadView): DrainDecision {
  if (exit.how === 'drain-and-delete') return decidersOf(view)(exit)(pod);
  const kind = whyItStays(pod);
  return { behavior: kind ? 'Skip' : 'Drain', order: 0, reason: { kind: kind ?? 'default' } };
}
