import { LABEL } from '@/lib/capi/api';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import type { GroupKind, KubeObject } from '@/lib/kube/object';
import type { Session } from '@/server/fleet/session';

/** The objects of one kind that carry a cluster's label, read afresh. */
export function listOfCluster(
  { fleet, caller }: Session,
  kind: GroupKind,
  { namespace, name }: ClusterRef,
): Promise<KubeObject[]> {
  return fleet.management.api.as(caller).list(kind, { namespace, labelSelector: `${LABEL.cluster}=${name}` });
}
