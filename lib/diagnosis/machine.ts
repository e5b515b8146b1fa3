/** One root cause for a machine that is coming, going or unwell. */
import { findCondition } from '@/lib/kube/conditions';
import { heldDeletion } from './deletion';
import { quote, type Observation } from './diagnosis';
import type { Facts, Patient } from './facts';
import { nodeDown, readyConditionOf } from './node-down';
import { heldByPause, pausedSince, type Pause } from './pause';
import { markOutOfService, skipDrain } from './remedies';
import { neverJoined, providerTrouble } from './startup';
import { rawEvidence, unknownCause } from './unknown';

export function isMoving({ machine }: Patient): boolean {
  return !machine.nodeName || !!machine.deletedAt;
}

function pauseOf({ machine, ref, conditions, provider }: Patient): Pause | undefined {
  if (machine.unsettled?.paused) return { object: ref, by: 'annotation', since: pausedSince(conditions) };
  const step = machine.unsettled?.deletion?.step;
  const providersTurn = machine.deletedAt ? step === 'infrastructure' : !machine.providerID;
  return provider?.paused && providersTurn && machine.infrastructure
    ? { object: machine.infrastructure, by: 'annotation', since: pausedSince(provider.conditions) }
    : undefined;
}

function unwellNode({ ref, name, node, conditions }: Patient): Observation | undefined {
  const copy = findCondition(conditions, 'NodeReady') ?? findCondition(conditions, 'NodeHealthy');
  const ready = node ? readyConditionOf(node) : copy;
  // Cluster API's failure to look says nothing about the node.
  const blind = !node && !/^Node|^Unhealthy/.test(copy?.reason ?? '');
  if (!ready || ready.status === 'True' || blind) return undefined;
  const found = nodeDown(name, ready, node);
  const repair = ['HealthCheckSucceeded', 'OwnerRemediated'].map((type) => findCondition(conditions, type));
  return { ...found, evidence: [...found.evidence, ...quote(ref, [node ? undefined : copy, ...repair])] };
}

function unexplained(patient: Patient, facts: Facts, deadlineMs: number): Observation {
  const { machine, ref, name, node, conditions, provider } = patient;
  const deletion = machine.unsettled?.deletion;
  const state = deletion
    ? 'is still being deleted'
    : machine.nodeName
      ? 'is not Ready as a Machine'
      : 'has no node';
  const evidence = [
    rawEvidence(ref, conditions),
    ...(machine.infrastructure && provider ? [rawEvidence(machine.infrastructure, provider.conditions)] : []),
  ];
  return {
    ...unknownCause(`${name} ${state}`, evidence, facts.gaps),
    since: deletion?.since ?? findCondition(conditions, 'Ready')?.since ?? machine.createdAt,
    patienceMs: deadlineMs,
    blocks: isMoving(patient),
    remedies: deletion?.step === 'drain' ? [...markOutOfService(node), skipDrain(machine)] : [],
  };
}

function knownCause(patient: Patient, facts: Facts): Observation | undefined {
  const { machine, name } = patient;
  const deletion = machine.unsettled?.deletion;
  const pause = isMoving(patient) && pauseOf(patient);
  if (pause) return heldByPause(`${deletion ? 'Deletion' : 'Creation'} of ${name}`, pause);
  if (deletion) return heldDeletion(patient, deletion, facts);
  const provider = providerTrouble(patient);
  if (!machine.nodeName) return provider ?? neverJoined(patient, facts);
  const down = unwellNode(patient);
  return provider ? { ...provider, remedies: down?.remedies } : down;
}

export function observeMachine(patient: Patient, facts: Facts, deadlineMs: number): Observation {
  const found = knownCause(patient, facts) ?? unexplained(patient, facts, deadlineMs);
  return { ...found, machines: [patient.machine.name] };
}
