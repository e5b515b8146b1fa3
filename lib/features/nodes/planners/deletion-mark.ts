/**
 * Cluster API caches Machines apart from their owners, and an owner that sees a lower count before the mark takes
 * another machine. No controller answers an annotation, but each reports the generation that it has seen. So the mark
 * travels with a harmless change to the spec: one more second for deleting the Node.
 */
import { valueAt, type Path } from '@/lib/base/path';
import { ANNOTATION, apiVersionOf } from '@/lib/capi/api';
import { CODECS } from '@/lib/capi/settings/plain';
import { conditionsAt, findCondition } from '@/lib/kube/conditions';
import { refOf } from '@/lib/kube/object';
import type { Acknowledgement } from '@/lib/plan/acknowledgement';
import type { Write } from '@/lib/plan/write';
import type { RemovableMachine } from './removable-machines';
import { annotationPath, patchWrites } from './writes';

const PATHS = {
  v1beta2: {
    timeout: ['spec', 'deletion', 'nodeDeletionTimeoutSeconds'],
    conditions: ['status', 'conditions'],
  },
  v1beta1: { timeout: ['spec', 'nodeDeletionTimeout'], conditions: ['status', 'v1beta2', 'conditions'] },
} satisfies Record<string, Record<string, Path>>;

const DEFAULT_TIMEOUT_SECONDS = 10;
/** Stands in for a timeout of 0, which is no limit. */
const YEAR_SECONDS = 365 * 86_400;

export function markWrites({ machine: { object, markedForDeletion } }: RemovableMachine): Write[] {
  if (markedForDeletion) return [];
  const api = apiVersionOf(object);
  const { timeout } = PATHS[api];
  const seconds = CODECS.seconds.decode(valueAt(object, timeout)) ?? DEFAULT_TIMEOUT_SECONDS;
  const longer = CODECS.seconds.encode(seconds === 0 ? YEAR_SECONDS : seconds + 1, { api });
  return patchWrites(
    'management',
    object,
    [
      [annotationPath(ANNOTATION.deleteMachine), 'yes'],
      [timeout, longer],
    ],
    { raisesGenerationBy: timeout },
  );
}

/** The Machine controller shares its cache with that of MachineSets. A control plane has a manager of its own. */
export function markAcknowledgement({
  machine: { object, markedForDeletion },
  group,
}: RemovableMachine): Acknowledgement {
  const list = PATHS[apiVersionOf(object)].conditions;
  const type = group.role === 'control-plane' ? 'UpToDate' : 'Ready';
  return {
    object: refOf(object),
    generation: (object.metadata.generation ?? 0) + (markedForDeletion ? 0 : 1),
    condition: findCondition(conditionsAt(object, list), type) && { list, type },
  };
}
