import { z } from 'zod';
import { membersOf } from '@/lib/capi/members';
import { isLocal, type ClusterRef } from '@/lib/cluster-ref';
import { worstState } from '@/lib/kube/data-state';
import { listQuerySchema, toListing, type Listing, type ListShape } from '@/lib/listing';
import { compareNames } from '@/lib/text';
import { SEGMENTS, toNodeRow, type NodeRow } from '@/lib/views/node-row';
import type { Session } from '@/server/auth/session';
import { readCluster } from './management';
import { readNodes } from './workload';

export const nodeQuerySchema = listQuerySchema.extend({
  group: z.string().optional(),
  segment: z.enum(SEGMENTS).optional(),
  /** Also list the machines that have no node. */
  include: z.literal('machines').optional(),
});

const SHAPE: ListShape<NodeRow> = {
  search: ({ name, machine }) => [name, machine],
  sorts: {
    name: ({ name }) => name,
    group: ({ group }) => group,
    ready: ({ ready }) => ready,
    status: ({ status }) => status,
    version: ({ version }) => version,
    createdAt: ({ createdAt }) => createdAt,
  },
};

export async function listNodes(
  session: Session,
  cluster: ClusterRef,
  query: z.infer<typeof nodeQuerySchema>,
): Promise<Listing<NodeRow>> {
  const { view, state } = await readCluster(session, cluster);
  const { nodes, state: nodesState } = await readNodes(session, cluster);
  const grouped = (view?.groups ?? []).flatMap((group) =>
    membersOf(group, view?.machines ?? [], nodes).map((member) => toNodeRow(member, group.name, !!nodes)),
  );
  const placed = new Set(grouped.map(({ name }) => name));
  const loose = (nodes?.all() ?? [])
    .filter(({ name }) => !placed.has(name))
    .map((node) => toNodeRow({ node }, null, true));
  const rows = [...grouped, ...loose]
    .filter(({ hasNode }) => hasNode || query.include)
    .filter(
      ({ group, segment }) => (query.group ?? group) === group && (query.segment ?? segment) === segment,
    )
    .sort((a, b) => compareNames(a.name, b.name));
  return toListing(
    nodes || view?.machines ? rows : undefined,
    isLocal(cluster) ? nodesState : worstState(state, nodesState),
    query,
    SHAPE,
  );
}
