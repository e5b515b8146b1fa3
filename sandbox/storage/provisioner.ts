import { tolerate } from '@/sandbox/kube/client';
import { runController } from '@/sandbox/kube/controller';
import type { Node } from '@/sandbox/kube/core';
import { annotationOf, isDeleting, type KubeObject, labelOf } from '@/sandbox/kube/object';
import type { Store } from '@/sandbox/kube/store';
import { type Driver, driverNamed, HOSTNAME, ZONAL_DRIVER } from '@/sandbox/storage/drivers';
import { CLAIM, type Claim, type StorageClass, VOLUME, type Volume } from '@/sandbox/storage/volumes';

const PROVISIONED_BY = 'pv.kubernetes.io/provisioned-by';

interface VolumeAttachment extends KubeObject {
  spec: { attacher: string };
  status?: { attached: boolean };
}

/** Plays the drivers' provisioner and attacher. Kubernetes' own controllers bind, attach, detach and release. */
export function runCsiDrivers(workload: Store): void {
  runController<Claim>({
    store: workload,
    owns: (kind) => kind === CLAIM,
    reconcile: (claim) => provision(workload, claim),
  });
  runController<Volume>({
    store: workload,
    owns: (kind) => kind === VOLUME,
    async reconcile(volume) {
      const isOurs = driverNamed(annotationOf(volume, PROVISIONED_BY));
      const { spec, status } = volume;
      if (isOurs && status?.phase === 'Released' && spec.persistentVolumeReclaimPolicy === 'Delete')
        await workload.delete(volume);
    },
  });
  runController<VolumeAttachment>({
    store: workload,
    owns: (kind) => kind === 'VolumeAttachment',
    reconcile: async (attachment) =>
      attachment.spec.attacher === ZONAL_DRIVER.name && workload.updateStatus(attachment, { attached: true }),
  });
}

/** The node that the scheduler chose. A class that binds at once takes any node that it allows. */
function nodeFor(
  workload: Store,
  claim: Claim,
  storageClass: StorageClass,
  driver: Driver,
): Node | undefined {
  if (storageClass.volumeBindingMode === 'WaitForFirstConsumer')
    return workload.get('Node', undefined, annotationOf(claim, 'volume.kubernetes.io/selected-node'));
  const isAllowed = (node: Node): boolean =>
    storageClass.allowedTopologies?.some(({ matchLabelExpressions }) =>
      matchLabelExpressions.every(({ key, values }) => values.includes(labelOf(node, key) ?? '')),
    ) ?? true;
  return workload.list<Node>('Node').find((node) => labelOf(node, driver.topologyKey) && isAllowed(node));
}

async function provision(workload: Store, claim: Claim): Promise<void> {
  // Kubernetes sets this annotation once it has found no free volume for the claim.
  const driver = driverNamed(annotationOf(claim, 'volume.kubernetes.io/storage-provisioner'));
  const storageClass = workload.get<StorageClass>('StorageClass', undefined, claim.spec.storageClassName);
  if (!driver || !storageClass || claim.spec.volumeName || isDeleting(claim)) return;
  const node = nodeFor(workload, claim, storageClass, driver);
  const source = storageClass.parameters?.source;
  const key = source ? HOSTNAME : driver.topologyKey;
  const domain = node && labelOf(node, key);
  if (!domain) return;

  const { name: claimName, namespace, uid } = claim.metadata;
  const name = `pvc-${uid}`;
  const matchExpressions = [{ key, operator: 'In', values: [domain] }];
  const spec = {
    accessModes: claim.spec.accessModes,
    capacity: { storage: claim.spec.resources.requests.storage },
    volumeMode: claim.spec.volumeMode,
    storageClassName: storageClass.metadata.name,
    persistentVolumeReclaimPolicy: storageClass.reclaimPolicy,
    // Cluster API knows a claim only by its kind.
    claimRef: { apiVersion: 'v1', kind: CLAIM, name: claimName, namespace, uid },
    nodeAffinity: { required: { nodeSelectorTerms: [{ matchExpressions }] } },
    ...(source
      ? { [source]: { path: `/mnt/disks/${name}` } }
      : { csi: { driver: driver.name, volumeHandle: name } }),
  };
  const metadata = { name, annotations: { [PROVISIONED_BY]: driver.name } };
  await workload.create<Volume>({ kind: VOLUME, metadata, spec }).catch(tolerate(409));
}
