import { MAINTENANCE, type Maintenance } from './maintenance';
import { DRAIN, type DrainRecord } from './drain-record';
import { daemonReportOf, type DaemonReport } from './machine-config-operator';
import { resourcesAt, type Resources } from './requests';
import { readStored } from '@/lib/base/stored';
import { conditionsAt, findCondition, type Condition } from './conditions';
import type { GroupKind, KubeObject, StringMap } from './object';
import { listAt, stringAt, valueAt } from '@/lib/base/path';
import { taintsAt, type Taint } from './taints';

export const NODE: GroupKind = { group: '', kind: 'Node' };
export const NODE_METRICS: GroupKind = { group: 'metrics.k8s.io', kind: 'NodeMetrics' };

export const HOSTNAME_LABEL = 'kubernetes.io/hostname';
export const ZONE_LABEL = 'topology.kubernetes.io/zone';

export const DEFAULT_MAX_PODS = 110;

export const zoneOf = (labels: StringMap | undefined): string | undefined => labels?.[ZONE_LABEL];

export interface Address {
  type: string;
  address: string;
}

/** What the console keeps of a Node. Heartbeats stay out, so that they signal no change. */
export interface Node {
  name: string;
  uid: string;
  createdAt?: string;
  providerID?: string;
  ready: boolean;
  cordoned: boolean;
  version?: string;
  labels: StringMap;
  taints: Taint[];
  conditions: Condition[];
  addresses: Address[];
  capacity: Resources;
  allocatable: Resources;
  podCIDR?: string;
  system: { osImage?: string; kernel?: string; runtime?: string; architecture?: string };
  /** What Cluster API has noted on it. It keeps `labels` and `taints` (as `key:Effect`) in place. */
  clusterApi: { machine?: string; ownerKind?: string; labels: string[]; taints: string[] };
  /** From the Machine Config Operator. */
  daemon?: DaemonReport;
  drain?: DrainRecord;
  maintenance?: Maintenance;
}

/** Nodes and Machines list their addresses alike. */
export function addressesOf(object: KubeObject): Address[] {
  return listAt(object, ['status', 'addresses']).flatMap((entry) => {
    const address = stringAt(entry, ['address']);
    return address ? { type: stringAt(entry, ['type']) ?? '', address } : [];
  });
}

export function toNode(object: KubeObject): Node {
  const { annotations } = object.metadata;
  const conditions = conditionsAt(object);
  const ready = findCondition(conditions, 'Ready');
  const info = (field: string): string | undefined =>
    stringAt(object, ['status', 'nodeInfo', field]) || undefined;
  const noted = (name: string): string | undefined => annotations?.[`cluster.x-k8s.io/${name}`] || undefined;
  return {
    name: object.metadata.name,
    uid: object.metadata.uid ?? '',
    createdAt: object.metadata.creationTimestamp,
    providerID: stringAt(object, ['spec', 'providerID']),
    ready: ready?.status === 'True',
    cordoned: valueAt(object, ['spec', 'unschedulable']) === true,
    version: info('kubeletVersion'),
    labels: object.metadata.labels ?? {},
    taints: taintsAt(object, ['spec', 'taints']),
    conditions,
    addresses: addressesOf(object),
    capacity: resourcesAt(object, ['status', 'capacity']),
    podCIDR: stringAt(object, ['spec', 'podCIDR']),
    allocatable: resourcesAt(object, ['status', 'allocatable']),
    system: {
      osImage: info('osImage'),
      kernel: info('kernelVersion'),
      runtime: info('containerRuntimeVersion'),
      architecture: info('architecture'),
    },
    clusterApi: {
      machine: noted('machine'),
      ownerKind: noted('owner-kind'),
      labels: noted('labels-from-machine')?.split(',') ?? [],
      taints: noted('taints-from-machine')?.split(',') ?? [],
    },
    daemon: daemonReportOf(object),
    drain: readStored(DRAIN, annotations),
    maintenance: readStored(MAINTENANCE, annotations),
  };
}
