/** What holds up the drain of a machine that is being deleted. */
import { dequal as equal } from 'dequal';
import { partition, uniq, uniqWith } from 'es-toolkit';
import type { Kinded } from '@/lib/base/kinded';
import type { Deletion } from '@/lib/capi/deletion';
import { heldPodsIn, type HeldPod } from '@/lib/capi/messages';
import { isFinished, type Pod } from '@/lib/kube/pod';
import { untoleratedTaints } from '@/lib/kube/tolerations';
import { subjectFor, type Subject } from '@/lib/plan/subject';
import { CORDON_TAINT } from '@/lib/scheduling/fit';
import { budgetHold } from './budget';
import { NORMAL_WAIT_MS, type DiagnosisSeverity, type DraftDiagnosis } from './diagnosis';
import { deciderFor, drainRuleEvidence } from './drain-rules';
import { quoteConditions } from './evidence';
import type { DiagnosisInput, UnsettledMachine } from './input';
import { finalizerEvidence, heldFinalizers } from './finalizers';
import type { DiagnosisKinds } from './kinds';
import { deletePod, markOutOfService, skipDrain, type Remedy } from './remedies';
import { isTiedToNode } from './volumes';

interface RemainingPod extends HeldPod {
  /** Missing where it cannot be read. */
  pod?: Pod;
  finalizers: string[];
}

function podSubjects(pods: RemainingPod[]): Subject[] {
  return uniqWith(
    pods.map((pod) => subjectFor('Pod', pod)),
    equal,
  );
}

function budgetSubjects(pods: RemainingPod[]): Subject[] {
  const budgets = pods.flatMap(({ namespace, budget }) =>
    budget ? subjectFor('PodDisruptionBudget', { namespace, name: budget }) : [],
  );
  return uniqWith(budgets, equal);
}

/** A cordon does not keep out a successor that tolerates it, and its volume leaves it no other node. */
function wouldComeBack({ pod }: RemainingPod, input: DiagnosisInput): boolean {
  if (!pod?.owner || isFinished(pod)) return false;
  return untoleratedTaints([CORDON_TAINT], pod.demands.tolerations).length === 0 && isTiedToNode(pod, input);
}

/** Deleting a pod again does not make it stop sooner. */
function podRemedy(held: RemainingPod, node: string, input: DiagnosisInput): Remedy[] {
  if (held.why === 'stopping' || held.pod?.deleting)
    return held.finalizers.length > 0 ? [deletePod(held, { node, removesFinalizers: true })] : [];
  const ended = !!held.pod && isFinished(held.pod);
  return wouldComeBack(held, input)
    ? []
    : [deletePod(held, { node, removesFinalizers: false, ...(ended && { ended }) })];
}

function heldByBudget(
  name: string,
  held: RemainingPod[],
  input: DiagnosisInput,
): DiagnosisKinds['drain-budget'] {
  const budgets = budgetSubjects(held);
  const holds = budgets.flatMap((budget) => budgetHold(budget, input) ?? []);
  const hold = holds.find(({ replica }) => replica) ?? holds[0];
  return { name, pods: podSubjects(held), budgets, ...(hold && { hold }) };
}

function awaited(
  unsettled: UnsettledMachine,
  held: RemainingPod[],
  input: DiagnosisInput,
): DiagnosisKinds['drain-pod/completing'] {
  const decide = deciderFor(unsettled, input);
  const reasons = held.flatMap(({ pod }) => (pod ? decide(pod).reason : []));
  return {
    name: unsettled.name,
    pods: podSubjects(held),
    rules: uniq(reasons.flatMap((reason) => (reason.kind === 'rule' ? reason.rule : []))),
    byLabel: reasons.some(({ kind }) => kind === 'label'),
  };
}

type DrainCause = Kinded<DiagnosisKinds> & { severity: DiagnosisSeverity };

/** What does not pass by itself comes first. */
function causeAmong(
  remaining: RemainingPod[],
  unsettled: UnsettledMachine,
  input: DiagnosisInput,
): DrainCause | undefined {
  const { name } = unsettled;
  const heldBy = (reason: HeldPod['why']): RemainingPod[] => remaining.filter(({ why }) => why === reason);
  const [underBudget, refused, stopping] = [heldBy('budget'), heldBy('refused'), heldBy('stopping')];
  const finalizing = remaining.filter(({ finalizers }) => finalizers.length > 0);
  const [completed, completing] = partition(heldBy('completion'), ({ pod }) => !!pod && isFinished(pod));

  if (underBudget.length > 0)
    return { kind: 'drain-budget', severity: 'warning', params: heldByBudget(name, underBudget, input) };
  if (finalizing.length > 0) {
    const finalizers = uniq(finalizing.flatMap((pod) => pod.finalizers));
    return {
      kind: 'drain-finalizer',
      severity: 'warning',
      params: { name, pods: podSubjects(finalizing), finalizers },
    };
  }
  if (refused.length > 0)
    return {
      kind: 'drain-pod/eviction-refused',
      severity: 'warning',
      params: { name, pods: podSubjects(refused) },
    };
  if (completed.length > 0)
    return { kind: 'drain-pod/completed', severity: 'warning', params: awaited(unsettled, completed, input) };
  if (completing.length > 0)
    return { kind: 'drain-pod/completing', severity: 'info', params: awaited(unsettled, completing, input) };
  if (stopping.length === 0) return undefined;
  return { kind: 'drain-pod/stopping', severity: 'info', params: { name, pods: podSubjects(stopping) } };
}

export function heldDrain(
  unsettled: UnsettledMachine,
  { since, condition }: Deletion,
  input: DiagnosisInput,
): DraftDiagnosis | undefined {
  const { machine, ref, subjects, name, node } = unsettled;
  const remaining = heldPodsIn(condition?.message).map((held): RemainingPod => {
    const pod = input.pod(held.namespace, held.name);
    return { ...held, pod, finalizers: pod ? heldFinalizers(pod, input.now) : [] };
  });
  const cause = causeAmong(remaining, unsettled, input);
  if (!cause) return undefined;
  // A forced deletion does not get past a finalizer.
  const canBeForced = remaining.some(({ finalizers }) => finalizers.length === 0);
  return {
    ...cause,
    subjects,
    since,
    reportAfterMs: NORMAL_WAIT_MS.controller,
    blocks: true,
    evidence: [
      ...quoteConditions(ref, [condition]),
      ...remaining.flatMap((pod) => finalizerEvidence(pod, pod.finalizers)),
      ...drainRuleEvidence(unsettled, input),
    ],
    remedies: [
      ...remaining.flatMap((pod) => podRemedy(pod, name, input)),
      ...(canBeForced ? markOutOfService(node) : []),
      skipDrain(machine),
    ],
  };
}
