import { ANNOTATION, conditionsOf } from '@/lib/capi/api';
import { findCondition, type Condition } from '@/lib/kube/conditions';
import { refOf, type KubeObject, type ObjectRef } from '@/lib/kube/object';
import { valueAt } from '@/lib/base/path';
import { subjectFor, type Subject } from '@/lib/plan/subject';
import type { DraftDiagnosis } from './diagnosis';
import type { EvidenceDetail } from './evidence';
import type { PausedWork } from './kinds';

export interface PauseMarker {
  object: ObjectRef;
  by: 'annotation' | 'field';
  since?: string;
}

/** A paused controller still reports that it is paused, which dates the pause. */
export function pausedSince(conditions: Condition[]): string | undefined {
  const paused = findCondition(conditions, 'Paused');
  return paused?.status === 'True' ? paused.since : undefined;
}

export function pauseOn(object: KubeObject | undefined, by: PauseMarker['by']): PauseMarker | undefined {
  const paused =
    by === 'field'
      ? valueAt(object, ['spec', 'paused']) === true
      : object?.metadata.annotations?.[ANNOTATION.paused] !== undefined;
  return object && paused
    ? { object: refOf(object), by, since: pausedSince(conditionsOf(object)) }
    : undefined;
}

/** A pause is somebody's decision, so it is never called a stall. */
export function heldByPause(
  subjects: Subject[],
  work: PausedWork,
  { object, by, since }: PauseMarker,
): DraftDiagnosis {
  const marker: EvidenceDetail =
    by === 'field'
      ? { kind: 'field', path: 'spec.paused', value: true }
      : { kind: 'annotation', key: ANNOTATION.paused };
  return {
    kind: 'paused',
    subjects,
    params: { work, pausedObject: subjectFor(object.kind, object), by },
    since,
    severity: 'warning',
    blocks: false,
    evidence: [{ on: 'management', object, details: [marker] }],
  };
}
