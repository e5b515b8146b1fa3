import type { ClusterRef } from '@/lib/kube/cluster-ref';
import type { KubeObject } from '@/lib/kube/object';
import type { Schema } from '@/lib/kube/schema';
import { CLUSTER, findObject } from './api';
import { groupsOf, type Group } from './group';
import type { Machine } from './machine';

/** What the management cluster holds about one cluster, freshly read. */
export interface ClusterSnapshot {
  ref: ClusterRef;
  /** The Cluster and its class, the groups and health checks of its namespace, and its groups' templates. */
  objects: KubeObject[];
  machines: Machine[];
  /** By kind. */
  schemas: Record<string, Schema | undefined>;
  /** Why a kind could not be read, by kind. */
  unreadable: Record<string, string | undefined>;
  /** Whether `objects` has the cluster's MachineSets, which few plans need. */
  hasMachineSets?: boolean;
}

export function groupsIn(ref: ClusterRef, objects: KubeObject[]): Group[] {
  const cluster = findObject(objects, { ...CLUSTER, ...ref });
  return cluster ? groupsOf(cluster, objects) : [];
}
