/** Who refers to a template. References are found by their shape, so no kind of owner can be overlooked. */
import { refOf, sameObject, type KubeObject, type ObjectRef } from '@/lib/kube/object';
import { valueAt, type Path } from '@/lib/base/path';
import { clusterNameOf, referenceAt } from './api';

/** An object, reduced to the templates that it refers to. */
export interface Referrer extends ObjectRef {
  cluster?: string;
  /** For a MachineSet, its MachineDeployment. */
  parent?: string;
  templates: ObjectRef[];
}

function referencesBelow(object: KubeObject, path: Path): ObjectRef[] {
  const value = valueAt(object, path);
  if (typeof value !== 'object' || value === null) return [];
  const ref = referenceAt(object, path);
  if (ref) return ref.kind.endsWith('Template') ? [ref] : [];
  return Object.keys(value).flatMap((key) => referencesBelow(object, [...path, key]));
}

export function toReferrer(object: KubeObject): Referrer {
  return {
    ...refOf(object),
    cluster: clusterNameOf(object),
    parent: object.metadata.ownerReferences?.find(({ kind }) => kind === 'MachineDeployment')?.name,
    templates: referencesBelow(object, ['spec']),
  };
}

export function usersOf(template: ObjectRef, referrers: Referrer[]): Referrer[] {
  return referrers.filter(({ templates }) => templates.some((ref) => sameObject(ref, template)));
}

/** Its namespace is given only where that is not the template's. */
export type TemplateUser = Pick<ObjectRef, 'kind' | 'name' | 'namespace'>;

/** The users worth naming. A MachineSet shows only when its group has moved on to another template. */
export function shownUsersOf(template: ObjectRef, referrers: Referrer[]): TemplateUser[] {
  const users = usersOf(template, referrers);
  const isCovered = ({ parent }: Referrer): boolean =>
    users.some(({ kind, name }) => kind === 'MachineDeployment' && name === parent);
  return users
    .filter((user) => !isCovered(user))
    .map(({ kind, name, namespace }) =>
      namespace === template.namespace ? { kind, name } : { kind, name, namespace },
    );
}
