/** The budgets and drain rules that a drain meets once a plan's writes have landed. */
import { isKind } from '@/lib/capi/api';
import { MACHINE_DRAIN_RULE, toDrainRule } from '@/lib/capi/drain';
import { BUDGET, toEditedBudget } from '@/lib/kube/budgets';
import type { GroupKind, KubeObject } from '@/lib/kube/object';
import { targetOf, type Write } from '@/lib/plan/write';
import type { UnknownWorkloads, WorkloadView } from './workload-view';

function withWrites<Item extends { name: string; namespace: string }>(
  items: Item[],
  writes: Write[],
  kind: GroupKind,
  project: (object: KubeObject) => Item,
): Item[] {
  const own = writes.filter((write) => isKind(targetOf(write), kind));
  if (own.length === 0) return items;
  const isWritten = ({ name, namespace }: Item): boolean =>
    own.map(targetOf).some(({ metadata }) => metadata.name === name && metadata.namespace === namespace);
  return [
    ...items.filter((item) => !isWritten(item)),
    ...own.flatMap(({ after }) => (after ? project(after) : [])),
  ];
}

/** `namespace` is that of the Cluster, which only the drain rules beside it concern. */
export function workloadsAfter(view: WorkloadView, writes: Write[], namespace: string): WorkloadView {
  const nearby = writes.filter((write) => targetOf(write).metadata.namespace === namespace);
  const rules = withWrites(view.drainPolicy.rules, nearby, MACHINE_DRAIN_RULE, toDrainRule);
  return {
    ...view,
    budgets: withWrites(view.budgets, writes, BUDGET, toEditedBudget),
    drainPolicy: { ...view.drainPolicy, rules },
  };
}

export function viewAfter(
  view: WorkloadView | UnknownWorkloads,
  writes: Write[],
  namespace: string,
): WorkloadView | UnknownWorkloads {
  return 'gap' in view ? view : workloadsAfter(view, writes, namespace);
}
