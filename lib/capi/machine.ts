import { findCondition, type Condition } from '@/lib/kube/conditions';
import { addressesOf, type Address } from '@/lib/kube/node';
import { controllerOf, type KubeObject, type ObjectRef } from '@/lib/kube/object';
import { stringAt } from '@/lib/kube/path';
import { ANNOTATION, clusterNameOf, conditionsOf, LABEL, referenceAt } from './api';
import { deletionOf, type Deletion } from './deletion';

/** What the console keeps of a Machine. */
export interface Machine {
  name: string;
  namespace: string;
  uid: string;
  cluster?: string;
  /** The object of its group; a control plane Machine needs no name, since there is one control plane. */
  group?: { role: 'control-plane' } | { role: 'worker' | 'pool'; object: string };
  machineSet?: string;
  createdAt?: string;
  deletedAt?: string;
  phase?: string;
  version?: string;
  failureDomain?: string;
  providerID?: string;
  nodeName?: string;
  infrastructure?: ObjectRef;
  /** Cluster API's own view, which stands in while the Nodes are out of reach. */
  ready: boolean;
  readySince?: string;
  outdated: boolean;
  markedForDeletion: boolean;
  failedHealthCheck: boolean;
  certificatesExpireAt?: string;
  addresses: Address[];
  /** `undefined` where the control plane does not report on etcd. */
  etcdHealthy?: boolean;
  /** Only while it is coming, going or unwell. */
  unsettled?: { conditions: Condition[]; paused: boolean; deletion?: Deletion };
}

function groupOf({ metadata: { labels = {} } }: KubeObject): Machine['group'] {
  const [deployment, pool] = [labels[LABEL.deployment], labels[LABEL.pool]];
  if (labels[LABEL.controlPlane] !== undefined) return { role: 'control-plane' };
  if (deployment) return { role: 'worker', object: deployment };
  return pool ? { role: 'pool', object: pool } : undefined;
}

export function toMachine(object: KubeObject): Machine {
  const { metadata } = object;
  const conditions = conditionsOf(object);
  const owner = controllerOf(object);
  const nodeName = stringAt(object, ['status', 'nodeRef', 'name']);
  const ready = ['NodeReady', 'NodeHealthy', 'Ready']
    .map((type) => findCondition(conditions, type))
    .find(Boolean);
  const isReady = !!nodeName && ready?.status === 'True';
  const etcd = findCondition(conditions, 'EtcdMemberHealthy');
  const settled =
    isReady && !metadata.deletionTimestamp && (findCondition(conditions, 'Ready') ?? ready).status === 'True';
  const paused = metadata.annotations?.[ANNOTATION.paused] !== undefined;
  return {
    name: metadata.name,
    namespace: metadata.namespace ?? '',
    uid: metadata.uid ?? '',
    cluster: clusterNameOf(object),
    group: groupOf(object),
    machineSet: owner?.kind === 'MachineSet' ? owner.name : undefined,
    createdAt: metadata.creationTimestamp,
    deletedAt: metadata.deletionTimestamp,
    phase: stringAt(object, ['status', 'phase']),
    version: stringAt(object, ['spec', 'version']),
    failureDomain: stringAt(object, ['spec', 'failureDomain']),
    providerID: stringAt(object, ['spec', 'providerID']),
    nodeName,
    infrastructure: referenceAt(object, ['spec', 'infrastructureRef']),
    ready: isReady,
    readySince: isReady ? ready.since : undefined,
    outdated: findCondition(conditions, 'UpToDate')?.status === 'False',
    markedForDeletion: metadata.annotations?.[ANNOTATION.deleteMachine] !== undefined,
    failedHealthCheck: findCondition(conditions, 'HealthCheckSucceeded')?.status === 'False',
    certificatesExpireAt: stringAt(object, ['status', 'certificatesExpiryDate']),
    addresses: addressesOf(object),
    etcdHealthy: etcd && etcd.status === 'True',
    unsettled: settled ? undefined : { conditions, paused, deletion: deletionOf(object) },
  };
}
