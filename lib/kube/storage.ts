/** The objects of storage.k8s.io that the scheduler reads. */
import { uniq } from 'es-toolkit';
import { oncePer } from '@/lib/base/collections';
import { listAt, numberAt, stringAt, valueAt } from '@/lib/base/path';
import { toRequirement, type NodeTerm } from './node-terms';
import type { GroupKind, KubeObject } from './object';
import { parseQuantity } from './quantity';
import { toSelector, type Selector } from './selector';

const group = 'storage.k8s.io';

export const STORAGE_CLASS: GroupKind = { group, kind: 'StorageClass' };
export const CSI_NODE: GroupKind = { group, kind: 'CSINode' };
export const CSI_DRIVER: GroupKind = { group, kind: 'CSIDriver' };
export const STORAGE_CAPACITY: GroupKind = { group, kind: 'CSIStorageCapacity' };

export interface StorageClass {
  name: string;
  createdAt?: string;
  isDefault: boolean;
  /** Missing when the class has only volumes that somebody made beforehand. */
  provisioner?: string;
  waitsForFirstConsumer: boolean;
  /** Where it may provision: one of the terms must match. */
  allowedTopologies?: NodeTerm[];
}

export function toStorageClass(object: KubeObject): StorageClass {
  const { name, annotations = {}, creationTimestamp } = object.metadata;
  const provisioner = stringAt(object, ['provisioner']);
  const topologies = listAt(object, ['allowedTopologies']).map((term) =>
    listAt(term, ['matchLabelExpressions']).map((entry) => ({ ...toRequirement(entry), operator: 'In' })),
  );
  return {
    name,
    createdAt: creationTimestamp,
    isDefault: ['storageclass', 'storageclass.beta'].some(
      (prefix) => annotations[`${prefix}.kubernetes.io/is-default-class`] === 'true',
    ),
    provisioner: provisioner === 'kubernetes.io/no-provisioner' ? undefined : provisioner,
    waitsForFirstConsumer: stringAt(object, ['volumeBindingMode']) === 'WaitForFirstConsumer',
    allowedTopologies: topologies.length > 0 ? topologies : undefined,
  };
}

/** The CSI drivers of the node of that name. */
export interface CsiNode {
  name: string;
  drivers: {
    name: string;
    /** The labels that the driver gives the node. */
    topologyKeys: string[];
    /** How many volumes it can attach to the node. */
    limit?: number;
  }[];
}

export function toCsiNode(object: KubeObject): CsiNode {
  return {
    name: object.metadata.name,
    drivers: listAt(object, ['spec', 'drivers']).map((driver) => ({
      name: stringAt(driver, ['name']) ?? '',
      topologyKeys: listAt(driver, ['topologyKeys']).map(String),
      limit: numberAt(driver, ['allocatable', 'count']),
    })),
  };
}

export interface CsiDriver {
  name: string;
  /** It publishes CSIStorageCapacity objects, which the scheduler heeds. */
  tracksCapacity: boolean;
  /** Its volumes are attached to a node before they are mounted, as disks are. */
  attaches: boolean;
}

export function toCsiDriver(object: KubeObject): CsiDriver {
  return {
    name: object.metadata.name,
    tracksCapacity: valueAt(object, ['spec', 'storageCapacity']) === true,
    attaches: valueAt(object, ['spec', 'attachRequired']) !== false,
  };
}

export interface StorageCapacity {
  className: string;
  /** The nodes that can use it. */
  nodes?: Selector;
  /** In bytes. */
  largestVolume: number;
}

export function toStorageCapacity(object: KubeObject): StorageCapacity {
  return {
    className: stringAt(object, ['storageClassName']) ?? '',
    nodes: toSelector(object.nodeTopology),
    largestVolume: parseQuantity(object.maximumVolumeSize ?? object.capacity) ?? 0,
  };
}

/** The node labels by which the cluster's CSI drivers tie a volume to a place. */
export const topologyKeysOf = oncePer((csiNodes: CsiNode[]) =>
  uniq(csiNodes.flatMap(({ drivers }) => drivers.flatMap((each) => each.topologyKeys))),
);
