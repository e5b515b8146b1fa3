// Two CSI drivers: one for a node's own disks, and one for disks that any node of a zone can attach.
import { SIMULATE } from '@/sandbox/annotations';
import type { Node } from '@/sandbox/kube/core';
import { labelOf, type Labels, type Manifest, ownedBy } from '@/sandbox/kube/object';

export const HOSTNAME = 'kubernetes.io/hostname';
export const ZONE = 'topology.kubernetes.io/zone';

export interface Driver {
  name: string;
  /** Like most real drivers, each has a label of its own, with the value of a well-known one. */
  topologyKey: string;
  copiedFrom: string;
  attachRequired: boolean;
}

export const LOCAL_DRIVER: Driver = {
  name: 'local.csi.sandbox.nodedeck.dev',
  topologyKey: 'topology.local.csi.sandbox.nodedeck.dev/node',
  copiedFrom: HOSTNAME,
  attachRequired: false,
};

export const ZONAL_DRIVER: Driver = {
  name: 'zonal.csi.sandbox.nodedeck.dev',
  topologyKey: 'topology.zonal.csi.sandbox.nodedeck.dev/zone',
  copiedFrom: ZONE,
  attachRequired: true,
};

const DRIVERS = [LOCAL_DRIVER, ZONAL_DRIVER];
const DEFAULT_ATTACH_LIMIT = 16;

export const driverNamed = (name: string | undefined): Driver | undefined =>
  DRIVERS.find((driver) => driver.name === name);

const driversFor = (labels: Labels = {}): Driver[] => DRIVERS.filter(({ copiedFrom }) => labels[copiedFrom]);

/** A node's labels, with those that the drivers add. */
export const withTopologyLabels = (labels: Labels): Labels => ({
  ...labels,
  ...Object.fromEntries(
    driversFor(labels).map((driver) => [driver.topologyKey, labels[driver.copiedFrom] ?? '']),
  ),
});

export function csiNodeOf(node: Node): Manifest {
  const { name, labels } = node.metadata;
  const count = Number(labelOf(node, SIMULATE.attachLimit)) || DEFAULT_ATTACH_LIMIT;
  const drivers = driversFor(labels).map((driver) => ({
    name: driver.name,
    nodeID: name,
    topologyKeys: [driver.topologyKey],
    allocatable: driver.attachRequired ? { count } : undefined,
  }));
  const metadata = { name, ownerReferences: [ownedBy(node)] };
  return { apiVersion: 'storage.k8s.io/v1', kind: 'CSINode', metadata, spec: { drivers } };
}

export const storageClass = (name: string, driver: Driver, fields: object = {}): Manifest => ({
  apiVersion: 'storage.k8s.io/v1',
  kind: 'StorageClass',
  metadata: { name },
  provisioner: driver.name,
  volumeBindingMode: 'WaitForFirstConsumer',
  ...fields,
});

/** What every cluster of the sandbox has. */
export const STORAGE_MANIFESTS: Manifest[] = [
  ...DRIVERS.map(({ name, attachRequired }) => ({
    apiVersion: 'storage.k8s.io/v1',
    kind: 'CSIDriver',
    metadata: { name },
    spec: { attachRequired },
  })),
  storageClass('local', LOCAL_DRIVER, { parameters: { source: 'local' } }),
  storageClass('local-csi', LOCAL_DRIVER),
  storageClass('zonal', ZONAL_DRIVER),
];
