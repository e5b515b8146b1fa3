/** Reviews the steps of one cluster, each on the cluster as the earlier ones will leave it. */
import { sumBy } from 'es-toolkit';
import type { StepReview } from '@/lib/api/operations';
import type { ReviewData } from '@/lib/api/review';
import { describeReview } from '@/lib/api/review-wording';
import { autoscalingOf } from '@/lib/capi/settings/scaling';
import { digestOfRisks, machinesDestroyedBy, type Risks } from '@/lib/features/operations/risks';
import type { StepChange, StepReviewRequest } from '@/lib/features/operations/schemas';
import { assumeDone, NO_ASSUMPTIONS, type Assumptions } from '@/lib/foresight/assumptions';
import { subjectOfGroup, type GroupChange } from '@/lib/foresight/group-changes';
import { warning } from '@/lib/plan/finding';
import type { Assessment } from '@/server/changes/assess';
import { newChangeId } from '@/server/changes/preview';
import type { Session } from '@/server/fleet/session';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { awaitWorkloads, readWorkloadView } from '@/server/readers/workload-view';
import { reviewStep } from './through-git';

/** The API server's own warnings stay out, since a later step cannot be tried before its turn. */
export function risksIn({ findings, consents, foresight }: ReviewData): Risks {
  return { findings, consents, predictions: foresight.predictions };
}

/** The autoscaler may have grown a group by the time that its step starts. */
function headroomOf({ before, effect, machines }: GroupChange): number {
  const most = effect && before && autoscalingOf(before.group)?.max;
  return most ? Math.max(most - machines.length, 0) : 0;
}

async function assume(
  session: Session,
  cluster: ClusterRef,
  earlier: Assumptions,
  { plan, transition, foresight }: Assessment,
  change: StepChange,
): Promise<Assumptions> {
  const creates = transition.groupChanges.some(({ before }) => !before);
  const view = creates ? await readWorkloadView(session, cluster, transition) : undefined;
  return assumeDone(earlier, {
    writes: plan.writes,
    source: change.type === 'create-group' ? change.origin.source : undefined,
    transition,
    foresight,
    view: view && 'nodes' in view ? view : undefined,
  });
}

/** The first batch of a drain is reviewed as the drain of the whole group, since any node may be in any batch. */
const widened = (change: StepChange): StepChange =>
  change.type === 'drain-group' ? { ...change, batch: undefined } : change;

export async function reviewSteps(
  caller: Session,
  { operation, cluster, steps }: StepReviewRequest,
): Promise<StepReview[]> {
  await awaitWorkloads(caller, cluster);
  const reviews: StepReview[] = [];
  let assumed = NO_ASSUMPTIONS;
  for (const [place, { index, change, viaGit }] of steps.entries()) {
    if (change.type === 'drain-group' && steps[place - 1]?.change.type === 'drain-group') {
      reviews.push({ index, risks: '', mostMachines: 0 });
      continue;
    }
    const session = { ...caller, operation, ...(place > 0 && { assumed }) };
    const { data, assessment, git } = await reviewStep(
      { session, cluster, changeId: newChangeId() },
      widened(change),
      viaGit,
    );
    const { groupChanges } = assessment.transition;
    assumed = await assume(session, cluster, assumed, assessment, change);
    if (change.type === 'create-group' && assumed.comingNodes.some(({ sized }) => !sized))
      data.findings.push(
        warning('unsized-nodes', groupChanges.filter(({ before }) => !before).map(subjectOfGroup), {}),
      );
    reviews.push({
      index,
      risks: digestOfRisks(risksIn(data)),
      mostMachines: machinesDestroyedBy(data.effects) + sumBy(groupChanges, headroomOf),
      review: describeReview(data),
      git,
    });
  }
  return reviews;
}
