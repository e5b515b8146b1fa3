/** The pods for which the drain of a deleted machine waits, and whether a plan's writes end that wait. */
import { dequal as equal } from 'dequal';
import { listAt, valueAt } from '@/lib/base/path';
import { isKind } from '@/lib/capi/api';
import { drainDecider } from '@/lib/capi/drain';
import type { Machine } from '@/lib/capi/machine';
import { heldPodsIn, type HeldPod } from '@/lib/capi/messages';
import { BUDGET, budgetFinder, needsAllowance } from '@/lib/kube/budgets';
import { NODE, toNode } from '@/lib/kube/node';
import { isOutOfService } from '@/lib/kube/out-of-service';
import type { Pod } from '@/lib/kube/pod';
import { secondsUntilDeleted } from '@/lib/kube/tolerations';
import { targetOf, type Write } from '@/lib/plan/write';
import { workloadsAfter } from '@/lib/foresight/workloads-after';
import type { Situation } from './situation';

function writeTo(writes: Write[], kind: string, name?: string, namespace?: string): Write | undefined {
  return writes.find((write) => {
    const { metadata, kind: written } = targetOf(write);
    return written === kind && metadata.name === name && metadata.namespace === namespace;
  });
}

/** Kubernetes then deletes the node's pods by force, and detaches its volumes. */
export function givesUpNode({ nodeName }: Machine, writes: Write[]): boolean {
  const write = writeTo(writes, NODE.kind, nodeName);
  return !!write && (!write.after || isOutOfService(toNode(write.after)));
}

/** Neither a taint nor a workload's own rollout asks any budget. */
function isDisplaced(pod: Pod, { writes, workloads }: Situation): boolean {
  const node = writeTo(writes, NODE.kind, pod.node)?.after;
  if (node && secondsUntilDeleted(toNode(node).taints, pod.demands.tolerations) < Infinity) return true;
  const parent = workloads?.parentOf(pod);
  const write = parent && writeTo(writes, parent.kind, parent.name, pod.namespace);
  const [old, next] = [write?.before, write?.after].map((object) => valueAt(object, ['spec', 'template']));
  return !equal(old, next) && valueAt(write?.after, ['spec', 'updateStrategy', 'type']) !== 'OnDelete';
}

/** Whether the drain rules and the budgets, as the writes leave them, still make the drain wait for a running pod. */
function isStillProtected(pod: Pod, { why }: HeldPod, machine: Machine, situation: Situation): boolean {
  const { workloads, writes } = situation;
  if (!workloads) return true;
  const { drainPolicy, budgets } = workloadsAfter(workloads, writes, machine.namespace);
  const { behavior } = drainDecider(machine, drainPolicy)(pod);
  if (behavior !== 'Drain') return behavior === 'WaitCompleted';
  // A budget that is only used up for the moment still counts, since Cluster API has found it so.
  const isEdited = writes.some((write) => isKind(targetOf(write), BUDGET));
  if (why !== 'completion' && !isEdited) return true;
  const own = budgetFinder(budgets)(pod);
  return own.length > 1 || own.some((budget) => budget.allowed <= 0 && needsAllowance(pod, budget));
}

function stillHolds(held: HeldPod, machine: Machine, situation: Situation): boolean {
  const { workloads, writes } = situation;
  const write = writeTo(writes, 'Pod', held.name, held.namespace);
  const finalizers = (side: 'before' | 'after'): number =>
    listAt(write?.[side], ['metadata', 'finalizers']).length;
  if (write) return !!write.after && finalizers('after') >= finalizers('before');
  const pod = workloads
    ?.podsOn(machine.nodeName ?? '')
    .find(({ name, namespace }) => name === held.name && namespace === held.namespace);
  // Cluster API looks again only every 20 seconds, so it may name a pod that has gone since.
  if (!pod) return (!workloads || !!workloads.gaps.pods) && held.why !== 'stopping';
  if (pod.deleting) return !machine.ready || !!pod.deletion?.finalizers.length;
  return !isDisplaced(pod, situation) && isStillProtected(pod, held, machine, situation);
}

const namedPods = ({ unsettled }: Machine): HeldPod[] => heldPodsIn(unsettled?.deletion?.condition?.message);

export function writesHeldPod(machine: Machine, writes: Write[]): boolean {
  return namedPods(machine).some(({ name, namespace }) => writeTo(writes, 'Pod', name, namespace));
}

/** Those that will not go by themselves. */
export function podsHolding(machine: Machine, situation: Situation): HeldPod[] {
  if (givesUpNode(machine, situation.writes)) return [];
  return namedPods(machine).filter((held) => stillHolds(held, machine, situation));
}
