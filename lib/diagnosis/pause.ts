import { ANNOTATION, conditionsOf } from '@/lib/capi/api';
import { findCondition, type Condition } from '@/lib/kube/conditions';
import { refOf, type KubeObject, type ObjectRef } from '@/lib/kube/object';
import { valueAt } from '@/lib/kube/path';
import type { Observation } from './diagnosis';

export interface Pause {
  object: ObjectRef;
  by: 'annotation' | 'field';
  since?: string;
}

/** A paused controller still reports that it is paused, which dates the pause. */
export function pausedSince(conditions: Condition[]): string | undefined {
  const paused = findCondition(conditions, 'Paused');
  return paused?.status === 'True' ? paused.since : undefined;
}

export function pauseOn(object: KubeObject | undefined, by: Pause['by']): Pause | undefined {
  const paused =
    by === 'field'
      ? valueAt(object, ['spec', 'paused']) === true
      : object?.metadata.annotations?.[ANNOTATION.paused] !== undefined;
  return object && paused
    ? { object: refOf(object), by, since: pausedSince(conditionsOf(object)) }
    : undefined;
}

/** A pause is somebody's decision, so it is never called a stall. `work` starts a sentence: "Scaling up". */
export function heldByPause(work: string, { object, by, since }: Pause): Observation {
  const marker = by === 'field' ? 'spec.paused' : `the annotation ${ANNOTATION.paused}`;
  return {
    cause: 'paused',
    summary: `${work} waits for the pause on ${object.kind} ${object.name} to be lifted`,
    since,
    severity: 'warning',
    blocks: false,
    evidence: [
      {
        on: 'management',
        object,
        lines: [by === 'field' ? 'spec.paused: true' : `Annotation ${ANNOTATION.paused}`],
      },
    ],
    nextStep: `Find out why it was paused: a backup, a migration or a person may rely on it. Then remove ${marker}, and what waits starts at once.`,
  };
}
