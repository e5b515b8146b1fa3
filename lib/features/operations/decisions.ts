/** What people do to an operation: approve it, resume it, skip a step, cancel it. */
import { groupBy } from '@/lib/base/collections';
import { clusterKey } from '@/lib/kube/cluster-ref';
import { unionOfDigests } from '@/lib/plan/digest';
import type { Operation, Step } from './operation';
import { currentSteps, isOver } from './schedule';
import type { StartRequest } from './schemas';

export interface Decision {
  actor: Operation['actor'];
  approvedUntil: string;
  now: string;
}

/** Drops what only a step under way needs. */
export function ended(step: Step, phase: 'done' | 'skipped' | 'cancelled', now: string): Step {
  const { baseline, troubleSince, soakingSince, soaked, ...rest } = step;
  return { ...rest, phase, endedAt: now };
}

/** The steps that wait for a person: halted ones, and those whose turn it is and that need an approval. */
export function stepsAwaitingDecision(operation: Operation): Step[] {
  const current = currentSteps(operation);
  return operation.steps.filter(
    (step) => step.halt ?? (current.includes(step) && step.approval === 'needed'),
  );
}

/** The operation with the risks of its reviewed steps approved. From here on its steps take the approver's rights. */
export function approved(
  operation: Operation,
  { approvals, accepted, typedName }: Pick<StartRequest, 'approvals' | 'accepted' | 'typedName'>,
  { actor, approvedUntil }: Decision,
): Operation {
  const byIndex = new Map(approvals.map((approval) => [approval.index, approval]));
  const byCluster = groupBy(approvals, ({ index }) => {
    const step = operation.steps[index];
    return step ? clusterKey(step.cluster) : '';
  });
  const risks = [...byCluster].map(
    ([key, own]) => [key, unionOfDigests(own.map((each) => each.risks))] as const,
  );
  return {
    ...operation,
    actor,
    approvedUntil,
    accepted: [...new Set([...operation.accepted, ...accepted])],
    risks: { ...operation.risks, ...Object.fromEntries(risks) },
    steps: operation.steps.map((step, index) => {
      const approval = byIndex.get(index);
      if (!approval) return step;
      return {
        ...step,
        mostMachines: approval.mostMachines,
        ...(step.change.type === 'delete-group' && { typedName }),
      };
    }),
  };
}

/** Lifts every halt, starts the deadlines anew, and lets the steps go that waited for an approval. */
export function resumed(operation: Operation, now: string, newChangeId: () => string): Operation {
  const awaiting = stepsAwaitingDecision(operation);
  const steps = operation.steps.map((step): Step => {
    if (!awaiting.includes(step)) return step;
    const { halt, troubleSince, ...rest } = step;
    // A drain that has ended cannot go on, so another takes the nodes that are left.
    // The same goes for a pull request that was closed.
    if ((halt?.kind === 'drain-stopped' && !isOver(step)) || (halt && step.phase === 'proposed'))
      return { ...rest, phase: 'pending', changeId: newChangeId(), progress: undefined };
    return {
      ...rest,
      ...(step.approval && { approval: 'given' }),
      ...(step.progress && { progress: { ...step.progress, at: now } }),
    };
  });
  return { ...operation, steps };
}

export function skipped(operation: Operation, index: number, now: string): Operation {
  const steps = operation.steps.map((step, each) =>
    each === index ? ended({ ...step, halt: undefined }, 'skipped', now) : step,
  );
  return { ...operation, steps };
}

export function cancelled(operation: Operation, by: string, now: string): Operation {
  const steps = operation.steps.map((step) => (isOver(step) ? step : ended(step, 'cancelled', now)));
  return { ...operation, cancelledBy: by, steps };
}
