/** How Custom Resources names a kind and an object in its addresses. */
import type { GroupKind, ObjectRef } from '@/lib/kube/object';

/** `MachineDeployment.cluster.x-k8s.io`, which kubectl understands too. */
export function formatKind({ group, kind }: GroupKind): string {
  return group ? `${kind}.${group}` : kind;
}

export function parseKind(text: string): GroupKind {
  const [kind = '', ...group] = text.split('.');
  return { kind, group: group.join('.') };
}

/** The parameters of the page that open one object. */
export function objectQuery(ref: ObjectRef): Record<string, string | undefined> {
  return { kind: formatKind(ref), open: ref.namespace ? `${ref.namespace}/${ref.name}` : ref.name };
}

export function parseObject(kind: string, open: string): ObjectRef {
  const [name = '', namespace] = open.split('/').reverse();
  return { ...parseKind(kind), name, namespace };
}
