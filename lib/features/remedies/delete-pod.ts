import { withValue } from '@/lib/base/path';
import { BUDGET, budgetFinder, type Budget } from '@/lib/kube/budgets';
import type { KubeObject } from '@/lib/kube/object';
import { toPod, type Pod } from '@/lib/kube/pod';
import { consent } from '@/lib/plan/consent';
import { blocker, note, warning, type Finding } from '@/lib/plan/finding';
import { action, propose, type Action, type Proposal } from '@/lib/plan/proposal';
import { subjectFor } from '@/lib/plan/subject';
import { deletedPodRow, removedFinalizersRow } from './describe';
import type { RemedyChange } from './schemas';

const FINALIZERS = ['metadata', 'finalizers'];

function budgetWarnings(pod: Pod, budgets: Budget[] | undefined): Finding[] {
  if (!budgets) return [warning('budgets-unknown/delete-pod', [subjectFor('Pod', pod)], {})];
  return budgetFinder(budgets)(pod).flatMap((budget) => {
    const { required, healthy } = budget;
    const left = Math.max(healthy - Number(pod.ready), 0);
    return left < required
      ? warning('budget-broken', [subjectFor(BUDGET.kind, budget)], { required, left })
      : [];
  });
}

/** A pod that is being deleted already goes only when its finalizers do. */
function planRemoveFinalizers(asked: Action, object: KubeObject): Proposal {
  const { subjects } = asked;
  const { finalizers = [] } = object.metadata;
  if (finalizers.length === 0) return propose(asked, [blocker('already-deleting', subjects, {})]);

  const proposal = propose(asked, [warning('finalizers-removed', subjects, {})]);
  const { plan, summary } = proposal;
  const after = withValue(object, FINALIZERS, undefined);
  summary.fields.push(removedFinalizersRow(finalizers));
  plan.writes.push({ on: 'workload', before: object, after, origins: [], commits: true });
  plan.consents.push(consent('remove-finalizers', subjects, { finalizers }));
  return proposal;
}

/** `budgets` is `undefined` where those of the pod's namespace may not be listed. */
export function planDeletePod(
  change: Extract<RemedyChange, { type: 'delete-pod' }>,
  object: KubeObject | undefined,
  budgets: Budget[] | undefined,
): Proposal {
  const subjects = [subjectFor('Pod', change.pod)];
  const asked = action('delete-pod', subjects, {});
  if (!object) return propose(asked, [blocker('gone/remedy-pod', subjects, {})]);
  const pod = toPod(object);
  const { node } = change;
  if (node && pod.node !== node) return propose(asked, [blocker('moved/pod', subjects, { node })]);
  if (pod.mirror) return propose(asked, [blocker('mirror', subjects, {})]);
  if (pod.deleting) return planRemoveFinalizers(asked, object);

  const proposal = propose(asked, [warning('pod-deleted', subjects, {}), ...budgetWarnings(pod, budgets)]);
  const { plan, summary } = proposal;
  const { owner, namespace } = pod;
  if (owner)
    plan.findings.push(note('pod-owner', [subjectFor(owner.kind, { name: owner.name, namespace })], {}));
  summary.fields.push(deletedPodRow(pod));
  plan.writes.push({ on: 'workload', before: object, origins: [], commits: true });
  plan.consents.push(consent('stop-pod', subjects, {}));
  return proposal;
}
