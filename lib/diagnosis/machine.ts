/** One root cause for a machine that is coming, going or unwell. */
import { findCondition } from '@/lib/kube/conditions';
import { whyItStays } from '@/lib/kube/drain-filters';
import { heldDeletion } from './deletion';
import type { DraftDiagnosis } from './diagnosis';
import { quoteConditions, quoteAllConditions } from './evidence';
import type { DiagnosisInput, UnsettledMachine } from './input';
import { nodeDown, readyConditionOf } from './node-down';
import { heldByPause, pausedSince, type PauseMarker } from './pause';
import { markOutOfService, skipDrain } from './remedies';
import { neverJoined, providerTrouble } from './startup';
import { isTiedToNode, withDataAtStake } from './volumes';

export function isComingOrGoing({ machine }: UnsettledMachine): boolean {
  return !machine.nodeName || !!machine.deletedAt;
}

function pauseOf({ machine, ref, conditions, provider }: UnsettledMachine): PauseMarker | undefined {
  if (machine.unsettled?.paused) return { object: ref, by: 'annotation', since: pausedSince(conditions) };
  const step = machine.unsettled?.deletion?.step;
  const providersTurn = machine.deletedAt ? step === 'infrastructure' : !machine.providerID;
  return provider?.paused && providersTurn && machine.infrastructure
    ? { object: machine.infrastructure, by: 'annotation', since: pausedSince(provider.conditions) }
    : undefined;
}

/** Marking a node out of service only lets its pods start elsewhere. */
function hasOnlyTiedPods(node: string, input: DiagnosisInput): boolean {
  const pods = (input.podsOn?.(node) ?? []).filter((pod) => !whyItStays(pod));
  return pods.length > 0 && pods.every((pod) => isTiedToNode(pod, input));
}

function unwellNode(
  { ref, name, node, conditions }: UnsettledMachine,
  input: DiagnosisInput,
): DraftDiagnosis | undefined {
  const copy = findCondition(conditions, 'NodeReady') ?? findCondition(conditions, 'NodeHealthy');
  const ready = node ? readyConditionOf(node) : copy;
  // Cluster API's failure to look says nothing about the node.
  const unobserved = !node && !/^Node|^Unhealthy/.test(copy?.reason ?? '');
  if (!ready || ready.status === 'True' || unobserved) return undefined;
  const found = nodeDown(name, ready, node);
  const repair = ['HealthCheckSucceeded', 'OwnerRemediated'].map((type) => findCondition(conditions, type));
  return {
    ...found,
    remedies: hasOnlyTiedPods(name, input) ? [] : found.remedies,
    evidence: [...found.evidence, ...quoteConditions(ref, [node ? undefined : copy, ...repair])],
  };
}

function unexplained(unsettled: UnsettledMachine, input: DiagnosisInput, deadlineMs: number): DraftDiagnosis {
  const { machine, ref, subjects, name, node, conditions, provider } = unsettled;
  const deletion = machine.unsettled?.deletion;
  const state = deletion ? 'deleting' : machine.nodeName ? 'not-ready' : 'no-node';
  const evidence = [
    quoteAllConditions(ref, conditions),
    ...(machine.infrastructure && provider
      ? [quoteAllConditions(machine.infrastructure, provider.conditions)]
      : []),
  ];
  return {
    kind: 'unknown/machine',
    subjects,
    params: { name, state, readErrors: input.readErrors },
    severity: 'warning',
    evidence,
    since: deletion?.since ?? findCondition(conditions, 'Ready')?.since ?? machine.createdAt,
    reportAfterMs: deadlineMs,
    blocks: isComingOrGoing(unsettled),
    remedies: deletion?.step === 'drain' ? [...markOutOfService(node), skipDrain(machine)] : [],
  };
}

function knownCause(unsettled: UnsettledMachine, input: DiagnosisInput): DraftDiagnosis | undefined {
  const { machine, subjects, name } = unsettled;
  const deletion = machine.unsettled?.deletion;
  const pause = isComingOrGoing(unsettled) && pauseOf(unsettled);
  if (pause)
    return heldByPause(subjects, { type: deletion ? 'machine-deletion' : 'machine-creation', name }, pause);
  if (deletion) return heldDeletion(unsettled, deletion, input);
  const provider = providerTrouble(unsettled);
  if (!machine.nodeName) return provider ?? neverJoined(unsettled, input);
  const down = unwellNode(unsettled, input);
  return provider ? { ...provider, remedies: down?.remedies } : down;
}

export function diagnoseMachine(
  unsettled: UnsettledMachine,
  input: DiagnosisInput,
  deadlineMs: number,
): DraftDiagnosis {
  const found = knownCause(unsettled, input) ?? unexplained(unsettled, input, deadlineMs);
  return { ...withDataAtStake(found, unsettled.machine, input), machines: [unsettled.machine.name] };
}
