// The fields of the storage kinds that the simulators use.
import type { Pod } from '@/sandbox/kube/core';
import type { KubeObject } from '@/sandbox/kube/object';
import type { Selector } from '@/sandbox/kube/selector';
import type { Store } from '@/sandbox/kube/store';

export const CLAIM = 'PersistentVolumeClaim';
export const VOLUME = 'PersistentVolume';

export interface Claim extends KubeObject {
  spec: {
    accessModes: string[];
    resources: { requests: { storage: string } };
    storageClassName?: string;
    volumeMode?: string;
    volumeName?: string;
  };
}

export interface Volume extends KubeObject {
  spec: {
    claimRef?: { apiVersion?: string; kind?: string; namespace?: string; name: string; uid?: string };
    csi?: { driver: string; volumeHandle: string };
    nodeAffinity?: { required: { nodeSelectorTerms: Selector[] } };
    persistentVolumeReclaimPolicy?: string;
    [field: string]: unknown;
  };
  status?: { phase?: string };
}

export interface StorageClass extends KubeObject {
  provisioner: string;
  parameters?: { source?: string };
  reclaimPolicy: string;
  volumeBindingMode: string;
  allowedTopologies?: { matchLabelExpressions: { key: string; values: string[] }[] }[];
}

export function followStorage(workload: Store): void {
  for (const kind of [CLAIM, VOLUME]) workload.follow({ apiVersion: 'v1', kind });
  for (const kind of ['StorageClass', 'VolumeAttachment'])
    workload.follow({ apiVersion: 'storage.k8s.io/v1', kind });
}

/** The names of a pod's claims, with those that Kubernetes makes for its ephemeral volumes. */
export const claimNamesOf = ({ metadata, spec }: Pod): string[] =>
  (spec.volumes ?? []).flatMap(({ name, ephemeral, persistentVolumeClaim }) =>
    ephemeral ? `${metadata.name}-${name}` : (persistentVolumeClaim?.claimName ?? []),
  );

/** How a Node's `status.volumesAttached` names the volume. */
export const attachedNameOf = ({ spec: { csi } }: Volume): string | undefined =>
  csi && `kubernetes.io/csi/${csi.driver}^${csi.volumeHandle}`;

export interface ClaimRequest {
  /** Every cluster has `local`, `local-csi` and `zonal`. */
  storageClass: string;
  size?: string;
  accessMode?: string;
}

export const claimSpecOf = ({
  storageClass,
  size = '10Gi',
  accessMode = 'ReadWriteOnce',
}: ClaimRequest): Claim['spec'] => ({
  storageClassName: storageClass,
  accessModes: [accessMode],
  resources: { requests: { storage: size } },
});

/** The part of a StatefulSet's spec that gives each pod the claim `data-POD`. */
export const claimTemplateOf = (request: ClaimRequest | undefined): object | undefined =>
  request && { volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claimSpecOf(request) }] };

export const DATA_MOUNTS = [{ name: 'data', mountPath: '/data' }];
