import { conditionsAt, type Condition } from '@/lib/kube/conditions';
import type { KubeObject } from '@/lib/kube/object';
import type { Path } from '@/lib/base/path';

/** Where v1beta2 keeps the status of v1beta1. */
export const DEPRECATED: Path = ['status', 'deprecated', 'v1beta1'];

export const CONDITION_LISTS: Path[] = [['status', 'v1beta2'], ['status'], DEPRECATED].map((at) => [
  ...at,
  'conditions',
]);

/** The deprecated ones too, since some failures are written nowhere else. */
export function everyConditionOf(object: KubeObject): Condition[] {
  return CONDITION_LISTS.flatMap((path) => conditionsAt(object, path));
}
