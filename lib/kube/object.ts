export type StringMap = Record<string, string>;

export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
  controller?: boolean;
}

export interface ObjectMeta {
  name: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  labels?: StringMap;
  annotations?: StringMap;
  finalizers?: string[];
  ownerReferences?: OwnerReference[];
  managedFields?: { manager?: string }[];
}

/** Only what the API server guarantees is typed. Read the rest through `lib/base/path`. */
export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: ObjectMeta;
  [field: string]: unknown;
}

/** The core API group is the empty string. Without a version, discovery chooses one. */
export interface GroupKind {
  group: string;
  kind: string;
  version?: string;
}

export interface ObjectRef extends GroupKind {
  name: string;
  namespace?: string;
}

/** A kind as one API server serves it. */
export interface ApiResource extends GroupKind {
  version: string;
  plural: string;
  namespaced: boolean;
  verbs: string[];
}

export function splitApiVersion(apiVersion: string): { group: string; version: string } {
  const slash = apiVersion.indexOf('/');
  return { group: apiVersion.slice(0, Math.max(slash, 0)), version: apiVersion.slice(slash + 1) };
}

export function joinApiVersion({ group, version }: { group: string; version: string }): string {
  return group ? `${group}/${version}` : version;
}

export function refOf({ apiVersion, kind, metadata }: KubeObject): ObjectRef {
  return { ...splitApiVersion(apiVersion), kind, name: metadata.name, namespace: metadata.namespace };
}

/** Whether two references name one object, in whichever version. */
export function sameObject(a: ObjectRef, b: ObjectRef): boolean {
  return a.group === b.group && a.kind === b.kind && a.name === b.name && a.namespace === b.namespace;
}

/** The names are compared first, since this runs over every object of a namespace. */
export function isSameObject(a: KubeObject, b: KubeObject): boolean {
  return a.metadata.name === b.metadata.name && sameObject(refOf(a), refOf(b));
}

export function controllerOf({ metadata }: KubeObject): OwnerReference | undefined {
  return metadata.ownerReferences?.find((owner) => owner.controller);
}

/** `constructor` is a valid label key, which a plain look-up would find on every object. */
export function labelOf(labels: StringMap, key: string): string | undefined {
  return Object.hasOwn(labels, key) ? labels[key] : undefined;
}
