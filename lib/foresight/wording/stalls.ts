/** Predictions about drains that are held up. */
import { sumBy, upperFirst } from 'es-toolkit';
import { count, nameList } from '@/lib/base/text';
import { DRAIN_LABEL } from '@/lib/capi/drain';
import { formatAge } from '@/lib/kube/duration';
import { qualifiedName, type Subject } from '@/lib/plan/subject';
import type { MissingPod, PredictionKinds, Stall, StallCause } from '@/lib/foresight/kinds';
import {
  describePending,
  describePod,
  few,
  fewSubjects,
  type PredictionSentences,
  type WordingTable,
} from './phrases';

function describeMissing({ of, reason }: MissingPod): string {
  const pod = of.kind === 'Pod' ? `The pod ${qualifiedName(of)}` : `A pod of ${qualifiedName(of)}`;
  const why = describePending(reason);
  return reason.kind === 'waits-for-pod' ? `${pod} ${why}.` : `${pod} stays Pending: it ${why}.`;
}

/** A clause, and perhaps a sentence that says why, or what to do. */
function describeCause(cause: StallCause): [clause: string, note?: string] {
  switch (cause.kind) {
    case 'waits-for-completion': {
      const asker = cause.rule ? `The MachineDrainRule ${cause.rule}` : `Its label ${DRAIN_LABEL}`;
      return [
        `the drain waits for ${qualifiedName(cause.workload)} until the Pod object is gone`,
        cause.ended
          ? `${asker} asks for that. The pod has already ended, so delete it.`
          : `${asker} asks for that. It is not enough that the pod ends.`,
      ];
    }
    case 'pod-returns':
      return [
        `${qualifiedName(cause.workload)} comes back to the node after each eviction`,
        'It tolerates the cordon. Narrow its tolerations, or let the drain skip it.',
      ];
    case 'pod-does-not-stop':
      return [
        `the drain waits for ${qualifiedName(cause.workload)} to stop`,
        cause.finalizers.length > 0
          ? `It is held by ${nameList(cause.finalizers)}.`
          : 'Its node is unreachable, so nothing can stop it.',
      ];
    case 'volume-stays-attached':
      return [
        `a volume of ${qualifiedName(cause.workload)} stays attached after the drain`,
        `${cause.skipped ? 'The drain skips the pod, and Cluster API waits for its ephemeral volume' : 'The pod is still running when the time for the drain is up'}. Set nodeVolumeDetachTimeout to limit the wait.`,
      ];
    case 'budgets-overlap':
      return [
        `budgets ${nameList(cause.budgets.map(qualifiedName))} overlap, and no pod with two can be evicted`,
      ];
    case 'budget-runs-out':
      return [
        `budget ${qualifiedName(cause.budget)} runs out`,
        cause.missing
          ? describeMissing(cause.missing)
          : 'No ready pod replaces those that are evicted first.',
      ];
    case 'budget-allows-none': {
      const { budget, unready, expected, missing } = cause;
      const reason = ` while ${unready} of its ${count(expected, 'pod')} ${unready === 1 ? 'is' : 'are'} not ready`;
      return [
        `budget ${qualifiedName(budget)} allows no disruption${unready > 0 ? reason : ''}`,
        missing && describeMissing(missing),
      ];
    }
  }
}

/** `outcome` follows "Will" or "May". One cause is told in the message, and several in the details. */
function describeStall(
  { causes, nodes, certain }: Stall,
  subjects: Subject[],
  outcome: string,
): PredictionSentences {
  const held = sumBy(causes, ({ pods }) => pods.length);
  const where = `${count(held, 'pod')} on ${few(nodes)}`;
  const told = causes.map(({ cause, pods }) => {
    const [clause, note] = describeCause(cause);
    return { clause, ending: note ? `. ${note}` : '.', pods: pods.map(describePod) };
  });
  const lead = `${certain ? 'Will' : 'May'} ${outcome}`;
  const only = told.length === 1 ? told[0] : undefined;
  if (only) return { message: `${lead}: ${only.clause} (${where})${only.ending}`, details: only.pods };
  return {
    message: `${lead}: ${fewSubjects(subjects)} ${subjects.length === 1 ? 'holds' : 'hold'} ${where}.`,
    details: told.flatMap(({ clause, ending, pods }) => [upperFirst(clause) + ending, ...pods]),
  };
}

export const STALL_PREDICTIONS = {
  stall: (stall, subjects) => describeStall(stall, subjects, 'stall'),
  'drain-timeout': (stall, subjects) =>
    describeStall(
      stall,
      subjects,
      `wait ${formatAge(stall.seconds * 1000)} on each node, and then destroy it with its pods`,
    ),
} satisfies Partial<WordingTable<PredictionKinds, PredictionSentences>>;
