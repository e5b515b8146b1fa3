import { controllerOf, type KubeObject } from '@/lib/kube/object';
import { isKind, MACHINE_SET } from './api';
import type { Scope } from './settings/setting';

/** The group's own, among the objects. */
export function machineSetsOf({ group: { object }, objects }: Scope): KubeObject[] {
  return objects.filter(
    (set) => object && isKind(set, MACHINE_SET) && controllerOf(set)?.uid === object.metadata.uid,
  );
}
