/** A DaemonSet does not move its pods. It gives up the nodes that its template no longer allows. */
import { dequal as equal } from 'dequal';
import { difference } from 'es-toolkit';
import { untoleratedTaints } from '@/lib/kube/tolerations';
import type { Withdrawal } from '@/lib/plan/node-impact';
import { objectSubject } from '@/lib/plan/subject';
import { lastingTaints, nodesFor, type TaintedNode } from '@/lib/features/placement/trouble';
import type { Template } from '@/lib/features/placement/workload';
import type { NamespaceState, WorkloadUpdate } from './namespace-state';

function nodesServed(template: Template, nodes: TaintedNode[]): string[] {
  return nodesFor(template, nodes)
    .filter(({ taints }) => untoleratedTaints(lastingTaints(taints), template.tolerations).length === 0)
    .map(({ name }) => name);
}

function mayAllowFewerNodes(before: Template, after: Template): boolean {
  const { required } = after.affinity;
  return (
    (required.length > 0 && !equal(required, before.affinity.required)) ||
    Object.entries(after.nodeSelector).some(([key, value]) => before.nodeSelector[key] !== value) ||
    before.tolerations.some((one) => !after.tolerations.some((other) => equal(one, other)))
  );
}

export function withdrawalOf(
  { object, workload, target }: WorkloadUpdate,
  { nodes }: NamespaceState,
): Withdrawal | undefined {
  if (workload.kind !== 'DaemonSet') return undefined;
  const daemonSet = objectSubject(object);
  if (!nodes) return mayAllowFewerNodes(workload, target) ? { daemonSet } : undefined;
  const served = nodesServed(workload, nodes);
  const lost = difference(served, nodesServed(target, nodes));
  return lost.length > 0 ? { daemonSet, nodes: { lost, served: served.length } } : undefined;
}
