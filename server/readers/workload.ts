import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { hasData, type DataState } from '@/lib/kube/data-state';
import type { Node } from '@/lib/kube/node';
import type { Pod } from '@/lib/kube/pod';
import type { NodeSet } from '@/lib/capi/node-roster';
import type { Session } from '@/server/fleet/session';
import { PODS } from './pod-watch';
import { NODES } from './watches';

export interface WorkloadNodes {
  /** `undefined` while the nodes are not known. */
  nodes?: NodeSet;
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

export interface Placement {
  /** `undefined` unless the pods of all namespaces are known: a sum over some would pass for the whole. */
  podsOn?: (node: Node) => Pod[];
  state: DataState;
}

/** By default it never waits, so that nodes show while a large cluster's pods are still being listed. */
export async function readPlacement(
  { fleet, caller }: Session,
  cluster: ClusterRef,
  patience = { patienceMs: 0 },
): Promise<Placement> {
  const pods = await fleet.workload(cluster).store.read(caller, PODS, patience);
  const { state } = pods;
  const complete = hasData(state) && state.status !== 'partial';
  return complete ? { state, podsOn: ({ name }) => pods.by('node', name) } : { state };
}
