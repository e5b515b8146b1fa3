/** From a disruption budget that holds a drain to the replica that it misses, and to what is wrong with that. */
import { minBy } from 'es-toolkit';
import { oncePer, remembered } from '@/lib/base/collections';
import { BUDGET, type Budget } from '@/lib/kube/budgets';
import { awaitsNode, isFinished, type Pod } from '@/lib/kube/pod';
import { selectorMatches } from '@/lib/kube/selector';
import { subjectFor } from '@/lib/plan/subject';
import type { DiagnosisInput } from './input';
import type { BudgetHold, PodTrouble } from './kinds';
import { whyPending } from './pending';

const IMAGE_STATUS = /ImagePull|ErrImage|InvalidImageName|ImageInspectError/;
const CRASH_STATUS = /CrashLoopBackOff|Error$|OOMKilled|ExitCode:|Signal:/;

function troubleOf(pod: Pod, input: DiagnosisInput): PodTrouble {
  const { status, restarts, node, waitingMessage: message } = pod;
  const pending = awaitsNode(pod) && whyPending(pod, input);
  if (pending) return pending;
  if (node && input.nodes?.named(node)?.ready === false) return { kind: 'node-down', params: { node } };
  if (pod.deleting) return { kind: 'terminating', params: {} };
  if (IMAGE_STATUS.test(status)) return { kind: 'image', params: { status, message } };
  if (CRASH_STATUS.test(status) && restarts > 0) return { kind: 'crash', params: { status, restarts } };
  return status === 'Running'
    ? { kind: 'probe', params: {} }
    : { kind: 'not-started', params: { status, message } };
}

/** What will not pass by itself comes first. */
const WORST_FIRST: PodTrouble['kind'][] = [
  'unschedulable/volume-lost',
  'unschedulable',
  'unschedulable/scheduler-message',
  'image',
  'crash',
  'node-down',
  'unknown/pending-pod',
  'probe',
  'not-started',
  'terminating',
];

/** Each Pending pod is tried on every node, and replicas are mostly alike. */
const MOST_PENDING_PODS = 3;

function holdOf(budget: Budget, input: DiagnosisInput): BudgetHold {
  const { healthy, required, expected, namespace, selector } = budget;
  const unready = input
    .podsIn(namespace)
    .filter(
      (pod) => (!pod.ready || pod.deleting) && !isFinished(pod) && selectorMatches(selector, pod.labels),
    );
  const examined = [
    ...unready.filter(awaitsNode).slice(0, MOST_PENDING_PODS),
    ...unready.filter((pod) => !awaitsNode(pod)),
  ].map((pod) => ({ pod: subjectFor('Pod', pod), trouble: troubleOf(pod, input) }));
  const replica = minBy(examined, ({ trouble }) => WORST_FIRST.indexOf(trouble.kind));
  return { budget: subjectFor(BUDGET.kind, budget), healthy, required, expected, replica };
}

const holdsIn = oncePer<DiagnosisInput, Map<Budget, BudgetHold>>(() => new Map());

/** Gives nothing for a budget that cannot be read, or that has made room since Cluster API last tried. */
export function budgetHold(
  { namespace, name }: { namespace?: string; name: string },
  input: DiagnosisInput,
): BudgetHold | undefined {
  const budget = input.budget(namespace ?? '', name);
  if (!budget || budget.allowed > 0) return undefined;
  return remembered(holdsIn(input), budget, () => holdOf(budget, input));
}
