import { sumBy } from 'es-toolkit';
import { membersOf } from '@/lib/capi/members';
import type { UsageRow } from '@/lib/features/capacity/view';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import type { DataState } from '@/lib/kube/data-state';
import { toListing, type Listing, type ListQuery, type ListShape } from '@/lib/kube/listing';
import { NODE_METRICS } from '@/lib/kube/node';
import { resourcesAt } from '@/lib/kube/requests';
import type { Session } from '@/server/fleet/session';
import { isKubeError } from '@/server/kube/error';
import { readCluster } from '@/server/readers/management';
import { readNodes } from '@/server/readers/workload';

const SHAPE: ListShape<UsageRow> = { search: ({ name }) => [name], sorts: { name: ({ name }) => name } };

/** What each group really uses. It is read afresh, since the metrics API cannot be watched. */
export async function listUsage(
  session: Session,
  cluster: ClusterRef,
  query: ListQuery,
): Promise<Listing<UsageRow>> {
  const without = (state: DataState): Listing<UsageRow> => toListing(undefined, state, query, SHAPE);
  const [{ view, state }, { nodes, state: nodesState }] = await Promise.all([
    readCluster(session, cluster),
    readNodes(session, cluster),
  ]);
  if (!view?.machines || !nodes) return without(nodes ? state : nodesState);
  const { groups, machines } = view;
  try {
    const metrics = await session.fleet.workload(cluster).api.as(session.caller).list(NODE_METRICS);
    if (metrics.length === 0)
      return without({
        status: 'absent',
        reason: 'The metrics API is not served, so real use is not known.',
      });
    const byNode = new Map(metrics.map((each) => [each.metadata.name, resourcesAt(each, ['usage'])]));
    const rows = groups.map((group) => {
      const figures = membersOf(group, machines, nodes).flatMap(({ node }) =>
        node?.ready ? [byNode.get(node.name)] : [],
      );
      const total = (name: string): number => sumBy(figures, (each) => each?.[name] ?? 0);
      return {
        name: group.name,
        kind: group.kind,
        used: figures.includes(undefined) ? null : { cpu: total('cpu'), memory: total('memory') },
      };
    });
    return toListing(rows, nodesState, query, SHAPE);
  } catch (error) {
    if (!isKubeError(error)) throw error;
    const reason = error.message;
    return without(
      isKubeError(error, 403) ? { status: 'forbidden', reason } : { status: 'stale', since: null, reason },
    );
  }
}
