import type { NodeLookup } from '@/lib/capi/members';
import type { ClusterRef } from '@/lib/cluster-ref';
import { hasData, type DataState } from '@/lib/kube/data-state';
import type { Node } from '@/lib/kube/node';
import type { Session } from '@/server/auth/session';
import { NODES } from './watches';

export interface WorkloadNodes {
  /** `undefined` while the nodes are not known. */
  nodes?: NodeLookup & { all(): Node[] };
  state: DataState;
}

export async function readNodes({ fleet, caller }: Session, cluster: ClusterRef): Promise<WorkloadNodes> {
  const collection = await fleet.workload(cluster).store.read(caller, NODES);
  const { state } = collection;
  if (!hasData(state)) return { state };
  return {
    state,
    nodes: {
      all: () => collection.all(),
      named: (name) => collection.get(name),
      withProviderID: (providerID) => collection.by('providerID', providerID)[0],
    },
  };
}
