/** Which cluster an object of the management cluster is about. */
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { refOf, sameObject, type GroupKind, type KubeObject, type ObjectRef } from '@/lib/kube/object';
import {
  classRefOf,
  CLUSTER,
  clusterNameOf,
  controlPlaneRefOf,
  CORE_GROUP,
  isKind,
  referenceAt,
} from './api';

/** An object, and the cluster that it says it is part of. */
export interface Claim extends ObjectRef {
  cluster?: string;
}

export function isClusterApi({ group }: GroupKind): boolean {
  return group === CORE_GROUP || group.endsWith(`.${CORE_GROUP}`);
}

export function claimOf(object: KubeObject): Claim {
  const ref = refOf(object);
  if (!isClusterApi(ref)) return ref;
  const { name, ownerReferences = [] } = object.metadata;
  const owners = ownerReferences.filter(({ kind }) => kind === CLUSTER.kind);
  // A template that several clusters own is part of none.
  const owner = owners.length === 1 ? owners[0]?.name : undefined;
  return { ...ref, cluster: isKind(object, CLUSTER) ? name : (clusterNameOf(object) ?? owner) };
}

/** Those of `clusters` that the object names, or that refer to it. Only a class can have several. */
export function clustersOf(claim: Claim, clusters: KubeObject[]): ClusterRef[] {
  const isRelated = (cluster: KubeObject): boolean =>
    (cluster.metadata.namespace === claim.namespace && cluster.metadata.name === claim.cluster) ||
    [
      controlPlaneRefOf(cluster),
      classRefOf(cluster),
      referenceAt(cluster, ['spec', 'infrastructureRef']),
    ].some((ref) => ref && sameObject(ref, claim));
  return clusters.filter(isRelated).map(({ metadata: { namespace = '', name } }) => ({ namespace, name }));
}
