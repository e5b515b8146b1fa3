/** PersistentVolumeClaims, and a pod's references to them. */
import { fieldsAt, listAt, stringAt, stringMapAt, valueAt } from '@/lib/base/path';
import type { GroupKind, KubeObject } from './object';
import { parseQuantity } from './quantity';
import { toSelector, type Selector } from './selector';

export const CLAIM: GroupKind = { group: '', kind: 'PersistentVolumeClaim' };

/** What a claim asks for, and a volume offers. */
export interface VolumeTraits {
  /** Empty for no class. A claim that leaves it out gets the default class. */
  className?: string;
  /** In bytes. */
  size: number;
  accessModes: string[];
  volumeMode: string;
  attributesClass?: string;
}

export interface ClaimRequest extends VolumeTraits {
  selector?: Selector;
}

export interface Claim extends ClaimRequest {
  name: string;
  namespace: string;
  uid: string;
  phase: string;
  deleting: boolean;
  volumeName?: string;
  /** The binding to `volumeName` is complete. */
  bound: boolean;
  /** The node for which the scheduler has asked to provision a volume. */
  selectedNode?: string;
}

export interface PodClaim {
  /** Of the claim, in the pod's namespace. */
  name: string;
  /** For a generic ephemeral volume, whose claim is made with each pod and goes with it. */
  template?: ClaimRequest;
  /** The claim is yet to be made from `template`, even if one of that name exists. */
  fresh?: true;
}

/** `sizePath` leads from the `spec` to the size. */
export function volumeTraitsOf(object: unknown, sizePath: string[]): VolumeTraits {
  const annotations = stringMapAt(object, ['metadata', 'annotations']);
  return {
    className:
      annotations['volume.beta.kubernetes.io/storage-class'] ??
      stringAt(object, ['spec', 'storageClassName']),
    size: parseQuantity(valueAt(object, ['spec', ...sizePath])) ?? 0,
    accessModes: listAt(object, ['spec', 'accessModes']).map(String),
    volumeMode: stringAt(object, ['spec', 'volumeMode']) ?? 'Filesystem',
    attributesClass: stringAt(object, ['spec', 'volumeAttributesClassName']) || undefined,
  };
}

/** From a claim or a template of one. */
export function toClaimRequest(object: unknown): ClaimRequest {
  return {
    ...volumeTraitsOf(object, ['resources', 'requests', 'storage']),
    selector: toSelector(valueAt(object, ['spec', 'selector'])),
  };
}

export function toClaim(object: KubeObject): Claim {
  const { name, namespace = '', uid = '', annotations = {}, deletionTimestamp } = object.metadata;
  const volumeName = stringAt(object, ['spec', 'volumeName']) || undefined;
  return {
    ...toClaimRequest(object),
    name,
    namespace,
    uid,
    phase: stringAt(object, ['status', 'phase']) ?? 'Pending',
    deleting: !!deletionTimestamp,
    volumeName,
    bound: !!volumeName && 'pv.kubernetes.io/bind-completed' in annotations,
    selectedNode: annotations['volume.kubernetes.io/selected-node'],
  };
}

export function podClaimsOf(podSpec: unknown, podName: string): PodClaim[] | undefined {
  const claims = listAt(podSpec, ['volumes']).flatMap((volume): PodClaim | [] => {
    const name = stringAt(volume, ['persistentVolumeClaim', 'claimName']);
    if (name) return { name };
    const template = fieldsAt(volume, ['ephemeral', 'volumeClaimTemplate']);
    return template
      ? { name: `${podName}-${stringAt(volume, ['name'])}`, template: toClaimRequest(template) }
      : [];
  });
  return claims.length > 0 ? claims : undefined;
}
