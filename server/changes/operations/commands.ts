/** What the browser and the command line ask of operations. Each takes its input unchecked. */
import { cleanInput } from '@/lib/base/text';
import type { PlanOutline, StepReview } from '@/lib/api/operations';
import { describeFinding } from '@/lib/api/wording';
import {
  approved,
  cancelled,
  resumed,
  skipped,
  stepsAwaitingDecision,
  type Decision,
} from '@/lib/features/operations/decisions';
import type { Operation } from '@/lib/features/operations/operation';
import { hasEnded, isOver } from '@/lib/features/operations/schedule';
import {
  operationRequestSchema,
  startRequestSchema,
  steerRequestSchema,
  stepReviewRequestSchema,
  type StartRequest,
} from '@/lib/features/operations/schemas';
import { describeWindow } from '@/lib/features/operations/window-text';
import { describeGoal, describeStep } from '@/lib/features/operations/wording/progress';
import { RequestError } from '@/lib/kube/listing';
import { isBlocker } from '@/lib/plan/finding';
import { READ_ONLY } from '@/lib/plan/wording';
import { ChangeLock } from '@/server/changes/lock';
import { newChangeId } from '@/server/changes/preview';
import type { Session } from '@/server/fleet/session';
import { callerName } from '@/server/readers/caller-name';
import { listOperationObjects, stateNamespaceOf } from '@/server/readers/operations';
import { isRecord } from '@/server/readers/operation-record';
import { decisionBy, requireLeases, requireRightTo } from './actor';
import { auditDecision } from './audit';
import { continuationOf, planOperation, steerableOperation, type NumberedPlan } from './plan';
import { createRecord, updateRecord } from './records';
import { reviewSteps } from './review';

export async function outlineOperation(session: Session, input: unknown): Promise<PlanOutline> {
  const request = operationRequestSchema.parse(input);
  const {
    goal,
    steps,
    findings,
    images,
    window,
    hasCanaries = false,
    digest,
  } = await planOperation(session, request);
  return {
    id: request.type === 'continue' ? request.operation : newChangeId(),
    digest,
    title: describeGoal(goal),
    steps: steps.map((step) => {
      const { index, cluster, group, wave, change, machines, approval, viaGit } = step;
      return {
        index,
        cluster,
        group: group?.name ?? null,
        wave,
        title: describeStep(step),
        change,
        machines,
        isGated: approval === 'needed',
        viaGit,
      };
    }),
    findings: findings.map((finding) => ({ ...finding, message: describeFinding(finding) })),
    images,
    hasCanaries,
    window: window ? describeWindow(window) : null,
    actor: await callerName(session),
    termSeconds: session.settings.approvalTerm,
  };
}

export function reviewOperationSteps(session: Session, input: unknown): Promise<StepReview[]> {
  return reviewSteps(session, stepReviewRequestSchema.parse(input));
}

function requireReviewed({ digest, steps, findings }: NumberedPlan, request: StartRequest): void {
  const refusal = findings.find(isBlocker);
  if (refusal) throw new RequestError(describeFinding(refusal));
  const [planned, reviewed] = [steps, request.approvals].map((list) =>
    list
      .map(({ index }) => index)
      .sort()
      .join(),
  );
  if (digest !== request.digest || planned !== reviewed)
    throw new RequestError(
      'The steps have changed since the review, so nothing was started. Review them again.',
    );
}

function newOperation(
  { goal, steps, window, hasCanaries }: NumberedPlan,
  request: StartRequest,
  decision: Decision,
): Operation {
  const { actor, approvedUntil, now } = decision;
  const unapproved: Operation = {
    id: request.id,
    goal,
    createdAt: now,
    startedBy: actor.username,
    reason: cleanInput(request.reason ?? '') || undefined,
    actor,
    approvedUntil,
    accepted: [],
    risks: {},
    window,
    hasCanaries,
    steps: steps.map(({ index, ...step }) => ({
      ...step,
      changeId: newChangeId(),
      mostMachines: 0,
      phase: 'pending',
    })),
  };
  return approved(unapproved, request, decision);
}

async function cancel(session: Session, id: string, { actor, now }: Decision): Promise<void> {
  const operation = await updateRecord(session, id, (present) =>
    hasEnded(present) ? undefined : cancelled(present, actor.username, now),
  );
  if (operation) auditDecision('cancelled', operation, actor.username);
}

/** The lock keeps two operations that start together from taking the same group. */
async function begin(session: Session, request: StartRequest, decision: Decision): Promise<void> {
  const cluster = { namespace: stateNamespaceOf(session), name: '' };
  const lock = new ChangeLock({
    session: { ...session, caller: { kind: 'console' } },
    cluster,
    changeId: request.id,
  });
  try {
    await lock.look();
    for (;;) {
      // The reply to an earlier start may have been lost.
      if ((await listOperationObjects(session, request.id)).some(isRecord)) return;
      const plan = await planOperation(session, request.request);
      requireReviewed(plan, request);
      if (plan.steps.length === 0) throw new RequestError('There is nothing to do.');
      await Promise.all([requireRightTo(session, plan.steps), requireLeases(session, request.id)]);
      if (!(await lock.hold())) continue;
      if (request.request.type === 'roll-back') await cancel(session, request.request.operation, decision);
      const operation = newOperation(plan, request, decision);
      await createRecord(session, operation);
      return auditDecision('started', operation, decision.actor.username);
    }
  } finally {
    await lock.release();
  }
}

async function carryOn(
  session: Session,
  id: string,
  request: StartRequest,
  decision: Decision,
): Promise<void> {
  await steerableOperation(session, id);
  const operation = await updateRecord(session, id, (present) => {
    requireReviewed(continuationOf(present), request);
    return resumed(approved(present, request, decision), decision.now, newChangeId);
  });
  if (operation)
    auditDecision('continued', operation, decision.actor.username, {
      reason: cleanInput(request.reason ?? '') || undefined,
    });
}

/** Starts, resumes or approves. Resolves to the operation's ID. */
export async function startOperation(session: Session, input: unknown): Promise<string> {
  const request = startRequestSchema.parse(input);
  if (session.settings.readOnly) throw new RequestError(READ_ONLY);
  const decision = await decisionBy(session);
  if (request.request.type !== 'continue') await begin(session, request, decision);
  else await carryOn(session, request.request.operation, request, decision);
  return request.id;
}

export async function steerOperation(session: Session, input: unknown): Promise<void> {
  const request = steerRequestSchema.parse(input);
  if (session.settings.readOnly) throw new RequestError(READ_ONLY);
  await steerableOperation(session, request.operation);
  const decision = await decisionBy(session);
  if (request.action === 'cancel') return cancel(session, request.operation, decision);
  const operation = await updateRecord(session, request.operation, (present) => {
    const step = present.steps[request.step];
    if (!step || isOver(step) || !stepsAwaitingDecision(present).includes(step))
      throw new RequestError('Only a step that is halted, or that waits for an approval, can be skipped.');
    return skipped(present, request.step, decision.now);
  });
  if (operation) auditDecision('step skipped', operation, decision.actor.username, { step: request.step });
}
