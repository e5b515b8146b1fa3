import { MACHINE_POOL } from '@/lib/capi/api';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { worstState, type DataState } from '@/lib/kube/data-state';
import { toListing, type Listing, type ListQuery } from '@/lib/kube/listing';
import { unidentifiedNodes } from '@/lib/features/nodes/identity';
import { toNodeRow, type NodeItem } from '@/lib/features/nodes/node-row';
import type { Session } from '@/server/fleet/session';
import { readCluster } from '@/server/readers/management';
import { nodeShape, toNodeItem } from './nodes';
import { wholeObjects } from '@/server/readers/watches';
import { readNodes, readPlacement } from '@/server/readers/workload';

async function poolsState({ fleet, caller }: Session): Promise<DataState> {
  const { state } = await fleet.management.store.read(caller, wholeObjects(MACHINE_POOL));
  return state.status === 'absent' ? { status: 'live' } : state;
}

/** The nodes that no Machine accounts for. While that cannot be told for sure, `total` is null. */
export async function listUnidentified(
  session: Session,
  cluster: ClusterRef,
  query: ListQuery,
): Promise<Listing<NodeItem>> {
  const { view, state: clusterState } = await readCluster(session, cluster);
  const { nodes, state: nodesState } = await readNodes(session, cluster);
  const placement = await readPlacement(session, cluster);
  const state = view ? worstState(clusterState, await poolsState(session)) : clusterState;
  // Where only some namespaces can be listed, one Machine of the cluster shows that its own is among them.
  const sure = state.status === 'live' || (state.status === 'partial' && !!view?.machines?.length);

  const found =
    sure && view?.machines && nodes ? unidentifiedNodes(view.groups, view.machines, nodes) : undefined;
  const entries = found?.map((node) => ({ row: toNodeRow({ node }, null, true), node }));
  const listing = toListing(entries, worstState(state, nodesState), query, nodeShape(placement));
  return { ...listing, items: listing.items.map((entry) => toNodeItem(entry, placement)) };
}
