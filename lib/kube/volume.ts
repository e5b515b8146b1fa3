/** PersistentVolumes, and the nodes that can reach them. */
import { fieldsAt, listAt, stringAt, valueAt } from '@/lib/base/path';
import { volumeTraitsOf, type VolumeTraits } from './claim';
import { requirementHolds, toNodeTerm, type LabelledNode, type NodeTerm } from './node-terms';
import type { GroupKind, KubeObject, StringMap } from './object';

export const VOLUME: GroupKind = { group: '', kind: 'PersistentVolume' };

export interface Volume extends VolumeTraits {
  name: string;
  labels: StringMap;
  phase: string;
  deleting: boolean;
  reclaimPolicy?: string;
  /** The claim that it is bound to, or reserved for. */
  claim?: { namespace: string; name: string; uid?: string };
  /** Its node affinity: one of the terms must match. */
  terms?: NodeTerm[];
  /** Set when its data is in a directory or on a disk of a node. */
  onNode?: { source: 'local' | 'hostPath'; path: string };
  /** The CSI driver that attaches it, and that driver's name for it. */
  driver?: string;
  handle?: string;
}

/** Disks that Kubernetes once attached itself: their field in a volume, their provisioner, and today's CSI driver. */
export const MIGRATED_DISKS = [
  { source: 'awsElasticBlockStore', provisioner: 'kubernetes.io/aws-ebs', driver: 'ebs.csi.aws.com' },
  { source: 'azureDisk', provisioner: 'kubernetes.io/azure-disk', driver: 'disk.csi.azure.com' },
  { source: 'cinder', provisioner: 'kubernetes.io/cinder', driver: 'cinder.csi.openstack.org' },
  { source: 'gcePersistentDisk', provisioner: 'kubernetes.io/gce-pd', driver: 'pd.csi.storage.gke.io' },
  { source: 'portworxVolume', provisioner: 'kubernetes.io/portworx-volume', driver: 'pxd.portworx.com' },
];

/** Today's name of a zone or region label. */
export function currentTopologyKey(key: string): string {
  return key.replace(/^failure-domain\.beta\./, 'topology.');
}

function onNodeOf(object: KubeObject): Volume['onNode'] {
  for (const source of ['local', 'hostPath'] as const) {
    const path = stringAt(object, ['spec', source, 'path']);
    if (path) return { source, path };
  }
  return undefined;
}

export function toVolume(object: KubeObject): Volume {
  const { name, labels = {}, deletionTimestamp } = object.metadata;
  const claim = fieldsAt(object, ['spec', 'claimRef']);
  const required = valueAt(object, ['spec', 'nodeAffinity', 'required']);
  const terms = required ? listAt(required, ['nodeSelectorTerms']).map(toNodeTerm) : undefined;
  const migrated = MIGRATED_DISKS.find(({ source }) => fieldsAt(object, ['spec', source]));
  return {
    ...volumeTraitsOf(object, ['capacity', 'storage']),
    name,
    labels,
    phase: stringAt(object, ['status', 'phase']) ?? 'Pending',
    deleting: !!deletionTimestamp,
    reclaimPolicy: stringAt(object, ['spec', 'persistentVolumeReclaimPolicy']),
    claim: claim && {
      namespace: stringAt(claim, ['namespace']) ?? '',
      name: stringAt(claim, ['name']) ?? '',
      uid: stringAt(claim, ['uid']) || undefined,
    },
    // The scheduler translates an old disk's zone, so it is reached from nodes that lack the old label.
    terms: migrated
      ? terms?.map((term) => term.map((each) => ({ ...each, key: currentTopologyKey(each.key) })))
      : terms,
    onNode: onNodeOf(object),
    driver: stringAt(object, ['spec', 'csi', 'driver']) ?? migrated?.driver,
    handle: stringAt(object, ['spec', 'csi', 'volumeHandle']),
  };
}

/** Kubernetes tests a volume's node affinity against labels alone, so `matchFields` always holds. */
export function isReachableFrom({ terms }: Pick<Volume, 'terms'>, node: LabelledNode): boolean {
  return (
    !terms ||
    terms.some((term) => term.length > 0 && term.every((each) => each.field || requirementHolds(each, node)))
  );
}
