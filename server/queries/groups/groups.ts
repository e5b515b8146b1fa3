import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { worstState } from '@/lib/kube/data-state';
import { freshnessOf, toListing, type ListQuery, type ListShape } from '@/lib/kube/listing';
import { toGroupRow, type GroupListing, type GroupRow } from '@/lib/features/groups/group-row';
import type { Session } from '@/server/fleet/session';
import { readCluster } from '@/server/readers/management';
import { readNodes } from '@/server/readers/workload';

const SHAPE: ListShape<GroupRow> = {
  search: ({ name, objectName }) => [name, objectName],
  sorts: {
    name: ({ name }) => name,
    kind: ({ kind }) => kind,
    desired: ({ desired }) => desired,
    nodes: ({ nodes }) => nodes,
    ready: ({ ready }) => ready,
    version: ({ version }) => version,
  },
};

export async function listGroups(
  session: Session,
  cluster: ClusterRef,
  query: ListQuery,
): Promise<GroupListing> {
  const { view, state } = await readCluster(session, cluster);
  const { nodes, state: nodesState } = view ? await readNodes(session, cluster) : { state };
  const rows = view?.groups.map((group) =>
    toGroupRow({ group, objects: view.objects }, { machines: view.machines, nodes }, Date.now()),
  );
  return {
    ...toListing(rows, worstState(state, nodesState), query, SHAPE),
    sources: { groups: freshnessOf(state), nodes: freshnessOf(nodesState) },
  };
}
