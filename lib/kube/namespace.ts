import type { GroupKind, KubeObject, StringMap } from './object';

export const NAMESPACE: GroupKind = { group: '', kind: 'Namespace' };

/** What a `namespaceSelector` needs to know. */
export interface Namespace {
  name: string;
  labels: StringMap;
}

export function toNamespace({ metadata: { name, labels = {} } }: KubeObject): Namespace {
  return { name, labels };
}
