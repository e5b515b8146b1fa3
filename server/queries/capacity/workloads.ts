import type { z } from 'zod';
import { membersOf } from '@/lib/capi/members';
import type { GroupWorkload } from '@/lib/features/capacity/view';
import { workloadsAmong } from '@/lib/features/capacity/workloads';
import type { historyQuerySchema } from '@/lib/features/history/queries';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { hasData, worstState } from '@/lib/kube/data-state';
import { toListing, type Listing, type ListShape } from '@/lib/kube/listing';
import { qualifiedName } from '@/lib/plan/subject';
import type { Session } from '@/server/fleet/session';
import { readWatchedGroup } from '@/server/readers/management';
import { readParents } from '@/server/readers/pod-parents';
import { PODS } from '@/server/readers/pod-watch';
import { readNodes } from '@/server/readers/workload';

const SHAPE: ListShape<GroupWorkload> = {
  search: (workload) => [qualifiedName(workload), workload.kind],
  sorts: {
    name: qualifiedName,
    kind: ({ kind }) => kind,
    pods: ({ pods }) => pods,
    cpu: ({ cpu }) => cpu,
    memory: ({ memory }) => memory,
  },
  order: (a, b) => b.cpu - a.cpu,
};

/** What runs on a group's nodes, the largest first. */
export async function listGroupWorkloads(
  session: Session,
  cluster: ClusterRef,
  query: z.infer<typeof historyQuerySchema>,
): Promise<Listing<GroupWorkload>> {
  const { group, view, state } = await readWatchedGroup(session, cluster, {
    name: query.group,
    kind: query.kind,
  });
  const { store } = session.fleet.workload(cluster);
  const [{ nodes, state: nodesState }, pods, { parentOf }] = await Promise.all([
    readNodes(session, cluster),
    store.read(session.caller, PODS),
    readParents(store, session.caller),
  ]);
  const members =
    group && view?.machines && nodes && hasData(pods.state)
      ? membersOf(group, view.machines, nodes)
      : undefined;
  const own = members?.flatMap(({ node }) => (node ? pods.by('node', node.name) : []));
  return toListing(
    own && workloadsAmong(own, { parentOf }),
    worstState(state, nodesState, pods.state),
    query,
    SHAPE,
  );
}
