import { findCondition, type Condition } from '@/lib/kube/conditions';
import { addressesOf, type Address } from '@/lib/kube/node';
import { controllerOf, type KubeObject, type ObjectRef, type StringMap } from '@/lib/kube/object';
import { stringAt } from '@/lib/base/path';
import { ANNOTATION, clusterNameOf, conditionsOf, LABEL, referenceAt } from './api';
import { deletionOf, type Deletion } from './deletion';

/** What the console keeps of a Machine. */
export interface Machine {
  name: string;
  namespace: string;
  uid: string;
  labels: StringMap;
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
  /** Kept only for a member of the control plane, which has a configuration of its own. */
  bootstrap?: ObjectRef;
  /** Cluster API's own view, which stands in while the Nodes are out of reach. */
  ready: boolean;
  readySince?: string;
  outdated: boolean;
  markedForDeletion: boolean;
  failedHealthCheck: boolean;
  /** The keys of the annotations that steer its repair and its deletion. Missing when it has none. */
  marks?: string[];
  certificatesExpireAt?: string;
  addresses: Address[];
  /** `undefined` where the control plane does not report on etcd. */
  etcdHealthy?: boolean;
  /** The static pods of a control plane's member that are not healthy. Missing when all are. */
  unhealthyComponents?: string[];
  /** Only while it is coming, going or unwell. */
  unsettled?: { conditions: Condition[]; paused: boolean; deletion?: Deletion };
}

function groupOf({ metadata: { labels = {} } }: KubeObject): Machine['group'] {
  const [deployment, pool] = [labels[LABEL.deployment], labels[LABEL.pool]];
  if (labels[LABEL.controlPlane] !== undefined) return { role: 'control-plane' };
  if (deployment) return { role: 'worker', object: deployment };
  return pool ? { role: 'pool', object: pool } : undefined;
}

const MARK =
  /^((pre-drain|pre-terminate)\.delete\.hook\.)?machine\.cluster\.x-k8s\.io|^cluster\.x-k8s\.io\/(paused|skip-remediation|remediate-machine)$/;

export function hasMark({ marks }: Machine, key: string): boolean {
  return !!marks?.includes(key);
}

const COMPONENTS = {
  APIServerPodHealthy: 'kube-apiserver',
  ControllerManagerPodHealthy: 'kube-controller-manager',
  SchedulerPodHealthy: 'kube-scheduler',
  EtcdPodHealthy: 'etcd',
};

function unhealthyComponentsIn(conditions: Condition[]): string[] | undefined {
  const unhealthy = Object.entries(COMPONENTS).flatMap(([type, component]) =>
    (findCondition(conditions, type)?.status ?? 'True') === 'True' ? [] : component,
  );
  return unhealthy.length > 0 ? unhealthy : undefined;
}

export function toMachine(object: KubeObject): Machine {
  const { metadata } = object;
  const conditions = conditionsOf(object);
  const owner = controllerOf(object);
  const group = groupOf(object);
  const nodeName = stringAt(object, ['status', 'nodeRef', 'name']);
  const ready = ['NodeReady', 'NodeHealthy', 'Ready']
    .map((type) => findCondition(conditions, type))
    .find(Boolean);
  const isReady = !!nodeName && ready?.status === 'True';
  const etcd = findCondition(conditions, 'EtcdMemberHealthy');
  const settled =
    isReady && !metadata.deletionTimestamp && (findCondition(conditions, 'Ready') ?? ready).status === 'True';
  const paused = metadata.annotations?.[ANNOTATION.paused] !== undefined;
  const marks = Object.keys(metadata.annotations ?? {}).filter((key) => MARK.test(key));
  return {
    name: metadata.name,
    namespace: metadata.namespace ?? '',
    uid: metadata.uid ?? '',
    labels: metadata.labels ?? {},
    cluster: clusterNameOf(object),
    group,
    machineSet: owner?.kind === 'MachineSet' ? owner.name : undefined,
    createdAt: metadata.creationTimestamp,
    deletedAt: metadata.deletionTimestamp,
    phase: stringAt(object, ['status', 'phase']),
    version: stringAt(object, ['spec', 'version']),
    failureDomain: stringAt(object, ['spec', 'failureDomain']),
    providerID: stringAt(object, ['spec', 'providerID']),
    nodeName,
    infrastructure: referenceAt(object, ['spec', 'infrastructureRef']),
    bootstrap:
      group?.role === 'control-plane' ? referenceAt(object, ['spec', 'bootstrap', 'configRef']) : undefined,
    ready: isReady,
    readySince: isReady ? ready.since : undefined,
    outdated: findCondition(conditions, 'UpToDate')?.status === 'False',
    markedForDeletion: metadata.annotations?.[ANNOTATION.deleteMachine] !== undefined,
    failedHealthCheck: findCondition(conditions, 'HealthCheckSucceeded')?.status === 'False',
    marks: marks.length > 0 ? marks : undefined,
    certificatesExpireAt: stringAt(object, ['status', 'certificatesExpiryDate']),
    addresses: addressesOf(object),
    etcdHealthy: etcd && etcd.status === 'True',
    unhealthyComponents: unhealthyComponentsIn(conditions),
    unsettled: settled ? undefined : { conditions, paused, deletion: deletionOf(object) },
  };
}
