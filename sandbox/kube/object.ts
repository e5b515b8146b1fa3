export type Labels = Record<string, string>;

export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid?: string;
  controller?: boolean;
  blockOwnerDeletion?: boolean;
}

/** The metadata that a template hands down. */
export interface TemplateMetadata {
  labels?: Labels;
  annotations?: Labels;
}

export interface Metadata extends TemplateMetadata {
  name: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  finalizers?: string[];
  ownerReferences?: OwnerReference[];
}

export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: Metadata;
  spec?: unknown;
  status?: unknown;
}

/** An object to create, with whatever fields its kind has. */
export type Manifest = KubeObject & Record<string, unknown>;

export const groupOf = (apiVersion: string): string => apiVersion.split('/').at(-2) ?? '';

export const keyOf = ({ metadata }: KubeObject): string => `${metadata.namespace ?? ''}/${metadata.name}`;

export const isDeleting = (object: KubeObject): boolean => object.metadata.deletionTimestamp !== undefined;

export const labelOf = (object: KubeObject, key: string): string | undefined => object.metadata.labels?.[key];

export const annotationOf = (object: KubeObject, key: string): string | undefined =>
  object.metadata.annotations?.[key];

export const hasAnnotation = (object: KubeObject, key: string): boolean =>
  annotationOf(object, key) !== undefined;

export const createdAt = (object: KubeObject): number => Date.parse(object.metadata.creationTimestamp ?? '');

export const byName = (a: KubeObject, b: KubeObject): number =>
  a.metadata.name.localeCompare(b.metadata.name);

export const oldestFirst = (a: KubeObject, b: KubeObject): number =>
  createdAt(a) - createdAt(b) || byName(a, b);

export const controllerOf = (object: KubeObject): OwnerReference | undefined =>
  object.metadata.ownerReferences?.find((owner) => owner.controller);

export const ownedBy = ({ apiVersion, kind, metadata }: KubeObject): OwnerReference => ({
  apiVersion,
  kind,
  name: metadata.name,
  uid: metadata.uid,
});

export const controlledBy = (owner: KubeObject): OwnerReference => ({
  ...ownedBy(owner),
  controller: true,
  blockOwnerDeletion: true,
});

/** RFC 3339 in whole seconds, as Kubernetes stores it. */
export const timestamp = (ms = Date.now()): string => new Date(ms).toISOString().replace(/\.\d+Z$/, 'Z');
