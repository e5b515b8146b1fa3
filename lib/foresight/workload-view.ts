import type { DrainPolicy } from '@/lib/capi/drain';
import type { Namespace } from '@/lib/kube/namespace';
import type { Node } from '@/lib/kube/node';
import type { KubeObject } from '@/lib/kube/object';
import { stringMapAt, valueAt } from '@/lib/base/path';
import { toPod, type Pod } from '@/lib/kube/pod';
import { templateDemands } from '@/lib/kube/demands';
import type { Budget } from '@/lib/kube/budgets';
import type { StorageObjects } from '@/lib/scheduling/storage';

export interface DaemonSet {
  uid?: string;
  /** The pod that it would start on a new node. */
  pod: Pod;
}

export function toDaemonSet(daemonSet: KubeObject): DaemonSet {
  const { name, namespace, uid = '' } = daemonSet.metadata;
  const labels = stringMapAt(daemonSet, ['spec', 'template', 'metadata', 'labels']);
  const spec = valueAt(daemonSet, ['spec', 'template', 'spec']);
  const pod = toPod({ apiVersion: 'v1', kind: 'Pod', metadata: { name, namespace, uid, labels }, spec });
  const demands = templateDemands(spec, labels);
  return { uid, pod: { ...pod, demands, owner: { kind: 'DaemonSet', name, uid }, phase: 'Running' } };
}

export interface StatefulSet {
  uid?: string;
  /** Whether it makes a pod without waiting for the earlier ones. */
  parallel: boolean;
}

export function toStatefulSet(statefulSet: KubeObject): StatefulSet {
  return {
    uid: statefulSet.metadata.uid,
    parallel: valueAt(statefulSet, ['spec', 'podManagementPolicy']) === 'Parallel',
  };
}

export type ListedResource = 'nodes' | 'pods' | 'budgets' | 'DaemonSets' | 'drain rules' | 'volumes';

/** Why a kind of object is not fully known. `reason` quotes the store. */
export type DataGap =
  | { kind: 'loading'; resource: ListedResource }
  | { kind: 'out-of-reach'; reason: string }
  /** The caller may not list all of it, or the API server does not serve it. */
  | { kind: 'not-listed'; reason: string }
  | { kind: 'unreadable-pods' };

/** What runs in a cluster, as far as the caller may see it. */
export interface WorkloadView {
  nodes: Node[];
  /** The empty name finds the pods that wait for a node. */
  podsOn(node: string): Pod[];
  podsIn(namespace: string): Pod[];
  parentOf(pod: Pod): Pod['owner'];
  budgets: Budget[];
  daemonSets: DaemonSet[];
  /** One that cannot be read is taken to start its pods in order, which is the default. */
  statefulSets: StatefulSet[];
  drainPolicy: DrainPolicy;
  storage: StorageObjects;
  /** Left out when they cannot be read. */
  namespaces?: Namespace[];
  /** `undefined` is "could not find out". */
  autoscalerRuns?: boolean;
  /** The keys of the workloads whose pods will be on other nodes by then than they are here. */
  movedEarlier?: ReadonlySet<string>;
  /** For each kind that is not fully known, why. */
  gaps: { pods?: DataGap; budgets?: DataGap; daemonSets?: DataGap; drainRules?: DataGap; volumes?: DataGap };
}

/** Neither nodes nor pods can be seen. */
export interface UnknownWorkloads {
  gap: DataGap;
}
