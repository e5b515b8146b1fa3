import { membersOf } from '@/lib/capi/members';
import type { ClusterRef } from '@/lib/cluster-ref';
import { worstState } from '@/lib/kube/data-state';
import { toListing, type Listing, type ListQuery, type ListShape } from '@/lib/listing';
import { groupCapacity, type GroupCapacity } from '@/lib/views/node-capacity';
import type { Session } from '@/server/auth/session';
import { readCluster } from './management';
import { readNodes, readPlacement } from './workload';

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
    groups.map((group) => {
      const own = membersOf(group, machines, nodes).flatMap(({ node }) => node ?? []);
      return groupCapacity({ group, objects }, own, podsOn);
    });
  return toListing(rows, worstState(state, nodesState, podsState), query, SHAPE);
}
