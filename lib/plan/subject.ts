import type { KubeObject, ObjectRef } from '@/lib/kube/object';

/** The object that a finding, a prediction or a consent is about. */
export type Subject = Pick<ObjectRef, 'kind' | 'name' | 'namespace'>;

/** Takes only what names the object, so that nothing else of it ends up in a review or a digest. */
export function subjectFor(kind: string, { name, namespace }: Omit<Subject, 'kind'>): Subject {
  return namespace ? { kind, namespace, name } : { kind, name };
}

export function objectSubject({ kind, metadata }: KubeObject): Subject {
  return subjectFor(kind, metadata);
}

export function namesOf(subjects: Subject[]): string[] {
  return subjects.map(({ name }) => name);
}

/** `namespace/name`, or the name alone for an object that has no namespace. */
export function qualifiedName({ namespace, name }: Omit<Subject, 'kind'>): string {
  return namespace ? `${namespace}/${name}` : name;
}
