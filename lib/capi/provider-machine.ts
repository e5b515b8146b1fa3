/** What the console keeps of an infrastructure machine, of whichever provider and contract. */
import { conditionsAt, type Condition } from '@/lib/kube/conditions';
import type { KubeObject } from '@/lib/kube/object';
import { listAt, stringAt } from '@/lib/base/path';
import { ANNOTATION } from './api';
import { CONDITION_LISTS, DEPRECATED, everyConditionOf } from './condition-lists';

export interface Complaint extends Condition {
  /** A failure, and not a step that takes time. */
  failed: boolean;
}

export interface ProviderMachine {
  paused: boolean;
  conditions: Condition[];
  /** The most telling of the things that it reports as wrong. */
  complaint?: Complaint;
}

/** For these, False is the normal state. */
const FALSE_IS_FINE = /^(Paused|Deleting|Updating)$|Fail|Error|Degraded/;
/** The provider has not been given what it needs, which is no fault of its own. */
const NOT_ITS_TURN = /^WaitingFor(Bootstrap|Cluster|ControlPlane)/;

/** v1beta2 has no severity, so the reason has to tell. */
export function toComplaint(condition: Condition, severity?: string): Complaint | undefined {
  const { type, status, reason = '' } = condition;
  if (status !== 'False' || FALSE_IS_FINE.test(type) || NOT_ITS_TURN.test(reason)) return undefined;
  return { ...condition, failed: severity === 'Error' || /fail|error|invalid|terminated/i.test(reason) };
}

function terminalFailure(object: KubeObject): Complaint | undefined {
  const field = (name: string): string | undefined =>
    stringAt(object, ['status', name]) ?? stringAt(object, [...DEPRECATED, name]);
  const [reason, message] = [field('failureReason'), field('failureMessage')];
  return reason || message ? { type: 'Ready', status: 'False', reason, message, failed: true } : undefined;
}

/** Ready only sums up the others, often as "1 of 2 completed". */
function weightOf({ failed, message, type }: Complaint): number {
  return (failed ? 4 : 0) + (message ? 2 : 0) + (type === 'Ready' ? 0 : 1);
}

export function toProviderMachine(object: KubeObject): ProviderMachine {
  const complaints = CONDITION_LISTS.flatMap((path) => {
    const severities = listAt(object, path).map((entry) => stringAt(entry, ['severity']));
    return conditionsAt(object, path).flatMap((each, index) => toComplaint(each, severities[index]) ?? []);
  });
  const [worst] = complaints.sort((a, b) => weightOf(b) - weightOf(a));
  const terminal = terminalFailure(object);
  return {
    paused: object.metadata.annotations?.[ANNOTATION.paused] !== undefined,
    conditions: everyConditionOf(object),
    complaint: terminal ? { ...terminal, since: worst?.since } : worst,
  };
}
