/** One turn of one step: what it should become next. Only `apply` writes, and it can do so twice without harm. */
import { describeReview } from '@/lib/api/review-wording';
import type { ReviewData } from '@/lib/api/review';
import { describeConsent, describeFinding } from '@/lib/api/wording';
import { count } from '@/lib/base/text';
import { isFrozen } from '@/lib/capi/pause';
import { LONGEST_REASON } from '@/lib/features/activity/change-event';
import { advance, halted } from '@/lib/features/operations/advance';
import { ended } from '@/lib/features/operations/decisions';
import type { Operation, Step } from '@/lib/features/operations/operation';
import { machinesDestroyedBy, unapprovedRisks } from '@/lib/features/operations/risks';
import { baselineOf, standingOf, stateBefore, type Observation } from '@/lib/features/operations/standing';
import { describeForesight } from '@/lib/foresight/wording';
import { clusterKey } from '@/lib/kube/cluster-ref';
import { applyChange } from '@/server/changes/apply';
import type { Session } from '@/server/fleet/session';
import { awaitWorkloads } from '@/server/readers/workload-view';
import { risksIn } from './review';
import { proposeStep, reviewStep } from './through-git';

function whatIsWorse(data: ReviewData, operation: Operation, { cluster, mostMachines }: Step): string[] {
  const { findings, consents, predictions } = unapprovedRisks(
    risksIn(data),
    operation.risks[clusterKey(cluster)] ?? '',
  );
  const machines = machinesDestroyedBy(data.effects);
  const worse = [
    ...describeForesight({ ...data.foresight, predictions }).predictions.map(({ message }) => message),
    ...findings.map(describeFinding),
    ...(machines > mostMachines
      ? [`It destroys ${count(machines, 'machine')}, and ${mostMachines} were approved.`]
      : []),
  ];
  // A consent mostly repeats a prediction.
  return worse.length > 0 ? worse : consents.map(describeConsent);
}

/** Reviews a step afresh. It goes on to `applying` only if nothing is worse than what was approved. */
export async function prepare(
  session: Session,
  operation: Operation,
  step: Step,
  seen: Observation,
): Promise<Step> {
  const { cluster, change, changeId } = step;
  if (seen.cluster && isFrozen(seen.cluster)) return halted(step, 'frozen', [], Date.now());
  await awaitWorkloads(session, cluster);
  const { data, assessment } = await reviewStep({ session, cluster, changeId }, change, step.viaGit);
  const now = Date.now();
  const { blockers } = describeReview(data);
  if (blockers.length > 0)
    return halted(
      step,
      'refused',
      blockers.map(({ message }) => message),
      now,
    );
  const worse = data.writeCount > 0 ? whatIsWorse(data, operation, step) : [];
  if (worse.length > 0) return halted(step, 'worse', worse, now);

  const rolls =
    change.type === 'upgrade-group' && data.effects.some(({ group }) => group === step.group?.name);
  const queue =
    change.type === 'drain-group' ? assessment.impact.disruptions.map(({ node }) => node) : undefined;
  // After a failed apply, the first baseline is still the one from before the step.
  const baseline = { ...(step.baseline ?? baselineOf(step, seen, rolls)), digest: data.digest, queue };
  const started = { ...step, baseline, startedAt: step.startedAt ?? new Date(now).toISOString() };
  if (data.writeCount > 0)
    return { ...started, phase: 'applying', before: step.before ?? stateBefore(step, seen) };
  const isAtTarget = !step.before && standingOf(step, baseline, seen, now).finished;
  return isAtTarget ? ended(step, 'skipped', started.startedAt) : { ...started, phase: 'running' };
}

export async function apply(
  session: Session,
  { id, reason, accepted }: Operation,
  step: Step,
): Promise<Step> {
  const { cluster, change, changeId, baseline, typedName } = step;
  const request = {
    cluster,
    change,
    id: changeId,
    digest: baseline?.digest ?? '',
    accepted,
    typedName,
    reason: [`Operation ${id}`, reason].filter(Boolean).join(': ').slice(0, LONGEST_REASON),
  };
  if (step.viaGit) return proposeStep(session, step, request);
  const result = await applyChange(session, request);
  if (result.status === 'applied') return { ...step, phase: 'running' };
  const pending: Step = { ...step, phase: 'pending' };
  return result.status === 'reviewed'
    ? pending
    : halted(pending, 'refused', [result.message, ...result.standing], Date.now());
}

export function follow(step: Step, seen: Observation): Step {
  const now = Date.now();
  return step.baseline
    ? advance(step, standingOf(step, step.baseline, seen, now), now)
    : { ...step, phase: 'pending' };
}
