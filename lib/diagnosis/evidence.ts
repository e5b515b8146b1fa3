/** What the objects themselves say in support of a diagnosis. */
import { uniqBy } from 'es-toolkit';
import type { DrainBehavior } from '@/lib/capi/drain';
import type { Condition } from '@/lib/kube/conditions';
import type { ObjectRef } from '@/lib/kube/object';
import type { Subject } from '@/lib/plan/subject';

export type EvidenceDetail =
  | { kind: 'condition'; condition: Omit<Condition, 'since'> }
  /** The value is null for a field that is not set. */
  | { kind: 'field'; path: string; value: string | number | boolean | string[] | null }
  | { kind: 'annotation'; key: string; value?: number }
  | { kind: 'reference'; target: Subject }
  | { kind: 'scale-up-backoff'; nodeGroup: string }
  /** Quotes another program. */
  | { kind: 'message'; text: string }
  | { kind: 'drain-rule'; behavior: DrainBehavior; order: number; pods: Subject[] }
  | { kind: 'needs-new-node' };

export interface Evidence {
  on: 'management' | 'workload';
  object: ObjectRef;
  details: EvidenceDetail[];
}

/** An object can report the same condition in the lists of two API versions. It is quoted once. */
export function conditionDetails(conditions: (Condition | undefined)[]): EvidenceDetail[] {
  const present = conditions.filter((condition) => !!condition);
  return uniqBy(present, ({ type, status, reason, message }) =>
    [type, status, reason, message].join('\n'),
  ).map(({ type, status, reason, message }) => ({
    kind: 'condition',
    condition: { type, status, reason, message },
  }));
}

/** Gives nothing when none of the conditions is there. */
export function quoteConditions(
  object: ObjectRef | undefined,
  conditions: (Condition | undefined)[],
  on: Evidence['on'] = 'management',
): Evidence[] {
  const details = conditionDetails(conditions);
  return object && details.length > 0 ? [{ on, object, details }] : [];
}

/** For a cause that is not known. An object without any condition is still listed, for its events. */
export function quoteAllConditions(object: ObjectRef, conditions: Condition[]): Evidence {
  return { on: 'management', object, details: conditionDetails(conditions) };
}
