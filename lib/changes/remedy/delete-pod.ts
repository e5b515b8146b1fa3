import { emptyPlan, refusedPlan, type Finding, type Plan } from '@/lib/changes/plan';
import { budgetFinder, type Budget } from '@/lib/foresight/budgets';
import type { KubeObject } from '@/lib/kube/object';
import { withValue } from '@/lib/kube/path';
import { toPod, type Pod } from '@/lib/kube/pod';
import { count, nameList } from '@/lib/text';
import { COSTS } from './costs';
import type { RemedyChange } from './schemas';

const FINALIZERS = ['metadata', 'finalizers'];

/** `undefined` where the budgets of the pod's namespace may not be listed. */
type Budgets = Budget[] | undefined;

function budgetWarnings(pod: Pod, budgets: Budgets): Finding[] {
  if (!budgets)
    return [
      { kind: 'budgets-unknown', message: 'Its disruption budgets could not be read, so none was checked.' },
    ];
  return budgetFinder(budgets)(pod).flatMap(({ id, required, healthy }) => {
    const left = Math.max(healthy - Number(pod.ready), 0);
    const message = `Budget ${id} needs ${count(required, 'healthy pod')}, and is left with ${left}.`;
    return left < required ? { kind: 'budget-broken', message } : [];
  });
}

/** A pod that is being deleted already goes only when its finalizers do. */
function release(plan: Plan, object: KubeObject): Plan {
  const { finalizers = [] } = object.metadata;
  if (finalizers.length === 0)
    return refusedPlan(plan.title, {
      kind: 'already-deleting',
      message: "It is being deleted already, and goes when its node's kubelet reports that it has stopped.",
    });
  const after = withValue(object, FINALIZERS, undefined);
  return {
    ...plan,
    fields: [{ label: 'Finalizers', before: finalizers.join(', '), after: 'removed' }],
    writes: [{ on: 'workload', before: object, after, origins: [], commits: true }],
    warnings: [{ kind: 'finalizers-removed', message: COSTS.removeFinalizers }],
    tick: `Give up the clean-up of ${nameList(finalizers)}`,
  };
}

export function planDeletePod(
  change: Extract<RemedyChange, { type: 'delete-pod' }>,
  object: KubeObject | undefined,
  budgets: Budgets,
): Plan {
  const key = `${change.pod.namespace}/${change.pod.name}`;
  const plan = emptyPlan(`Delete pod ${key}`, `Deleting pod ${key}`);
  const refuse = (kind: string, message: string): Plan => refusedPlan(plan.title, { kind, message });
  if (!object) return refuse('gone', `The pod ${key} does not exist, or no longer does.`);
  const pod = toPod(object);
  if (change.node && pod.node !== change.node)
    return refuse('moved', `The pod ${key} is no longer on ${change.node}, so it holds nothing up there.`);
  if (pod.mirror) return refuse('mirror', 'It mirrors a static pod, which only its kubelet can stop.');
  if (pod.deleting) return release(plan, object);

  return {
    ...plan,
    fields: [{ label: `Pod ${key}`, before: pod.node ? `on ${pod.node}` : pod.status, after: 'deleted' }],
    writes: [{ on: 'workload', before: object, origins: [], commits: true }],
    warnings: [{ kind: 'pod-deleted', message: COSTS.deletePod }, ...budgetWarnings(pod, budgets)],
    notes: pod.owner
      ? [{ kind: 'pod-owner', message: `It belongs to ${pod.owner.kind} ${pod.owner.name}.` }]
      : [],
    tick: `Stop ${key} now`,
  };
}
