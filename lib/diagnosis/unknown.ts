import type { Condition } from '@/lib/kube/conditions';
import type { ObjectRef } from '@/lib/kube/object';
import { describeCondition, type Evidence, type Observation } from './diagnosis';

/** Every condition as it stands. An object without any is still listed, for its events. */
export function rawEvidence(object: ObjectRef, conditions: Condition[]): Evidence {
  return { on: 'management', object, lines: [...new Set(conditions.map(describeCondition))] };
}

export function unknownCause(
  symptom: string,
  evidence: Evidence[],
  gaps: string[],
): Pick<Observation, 'cause' | 'summary' | 'severity' | 'evidence' | 'nextStep'> {
  return {
    cause: 'unknown',
    summary: `${symptom}, and the cause is not known`,
    severity: 'warning',
    evidence,
    nextStep: ["Read the conditions and events, then the controllers' logs.", ...gaps].join(' '),
  };
}
