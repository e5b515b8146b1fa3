import { conditionsOf } from '@/lib/capi/api';
import { claimOf, type Claim } from '@/lib/capi/ownership';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { findCondition } from '@/lib/kube/conditions';
import type { KubeObject } from '@/lib/kube/object';
import { stringAt } from '@/lib/base/path';
import type { Need } from '@/lib/capi/rights';
import type { Schema } from '@/lib/kube/schema';

export interface KindRow {
  /** `MachineDeployment.cluster.x-k8s.io`, as addresses name it. */
  name: string;
  kind: string;
  group: string;
  version: string;
  namespaced: boolean;
  clusterApi: boolean;
}

export interface ResourceRow {
  name: string;
  namespace: string | null;
  /** The name of the Cluster that it is part of. */
  cluster: string | null;
  phase: string | null;
  /** By its condition Available or Ready, where it has one. */
  ready: boolean | null;
  deleting: boolean;
  createdAt: string | null;
  /** What is odd about it. */
  note: string | null;
}

export interface ResourceDocument {
  yaml: string;
  schema: Schema | null;
  /** The right that an edit takes. */
  need: Need;
  /** Where an edit is reviewed, which for another cluster's object is not the page's cluster. */
  cluster: ClusterRef;
}

/** What the store keeps of an object of any kind. */
export interface ResourceSummary extends Pick<ResourceRow, 'phase' | 'ready' | 'deleting' | 'createdAt'> {
  claim: Claim;
}

export function toResourceSummary(object: KubeObject): ResourceSummary {
  const conditions = conditionsOf(object);
  const status = (findCondition(conditions, 'Available') ?? findCondition(conditions, 'Ready'))?.status;
  return {
    claim: claimOf(object),
    phase: stringAt(object, ['status', 'phase']) ?? null,
    ready: status === 'True' || status === 'False' ? status === 'True' : null,
    deleting: !!object.metadata.deletionTimestamp,
    createdAt: object.metadata.creationTimestamp ?? null,
  };
}
