import { membersOf } from '@/lib/capi/members';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { worstState } from '@/lib/kube/data-state';
import { toListing, type Listing, type ListQuery, type ListShape } from '@/lib/kube/listing';
import { groupCapacity, type GroupCapacity } from '@/lib/features/nodes/capacity';
import type { Session } from '@/server/fleet/session';
import { readCluster } from '@/server/readers/management';
import { readNodes, readPlacement } from '@/server/readers/workload';

const SHAPE: ListShape<GroupCapacity> = { search: ({ name }) => [name], sorts: { name: ({ name }) => name } };

/** A route of its own, because it adds up every pod, which the list of groups should not have to. */
export async function listCapacity(
  session: Session,
  cluster: ClusterRef,
  query: ListQuery,
): Promise<Listing<GroupCapacity>> {
  const { view, state } = await readCluster(session, cluster);
  const { nodes, state: nodesState } = await readNodes(session, cluster);
  const { podsOn, state: podsState } = await readPlacement(session, cluster);
  const { machines, groups = [], objects = [] } = view ?? {};
  const rows =
    machines &&
    nodes &&
    groups.map((group) => groupCapacity({ group, objects }, membersOf(group, machines, nodes), podsOn));
  return toListing(rows, worstState(state, nodesState, podsState), query, SHAPE);
}
