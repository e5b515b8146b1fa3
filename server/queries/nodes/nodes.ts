import { uniq } from 'es-toolkit';
import type { z } from 'zod';
import { isLocal, type ClusterRef } from '@/lib/kube/cluster-ref';
import { drainOf } from '@/lib/features/nodes/drain-progress';
import { worstState } from '@/lib/kube/data-state';
import type { Node } from '@/lib/kube/node';
import { toListing, type ListShape } from '@/lib/kube/listing';
import { compareNames } from '@/lib/base/text';
import { loadOf } from '@/lib/features/nodes/capacity';
import { shareOf, type Load } from '@/lib/features/nodes/load';
import { rosterOf } from '@/lib/capi/node-roster';
import { toNodeRow, type NodeItem, type NodeListing, type NodeRow } from '@/lib/features/nodes/node-row';
import type { nodeQuerySchema } from '@/lib/features/nodes/queries';
import type { Session } from '@/server/fleet/session';
import { readCluster } from '@/server/readers/management';
import { readNodes, readPlacement, type Placement } from '@/server/readers/workload';

const FILTERS = ['group', 'version', 'zone', 'ready', 'cordoned', 'segment'] as const;

export interface NodeEntry {
  row: NodeRow;
  node?: Node;
}

export function toNodeItem({ row, node }: NodeEntry, { podsOn }: Placement): NodeItem {
  const pods = node && podsOn?.(node);
  return {
    ...row,
    load: node ? loadOf(node, pods) : null,
    drain: (node && drainOf(node, Date.now(), pods)) ?? null,
  };
}

/** Only a sort by load has to look at the pods of every node, and it does so once for each. */
export function nodeShape({ podsOn }: Placement): ListShape<NodeEntry> {
  const loads = new Map<Node, Load>();
  const load = ({ node }: NodeEntry): Load | null => {
    if (node && !loads.has(node)) loads.set(node, loadOf(node, podsOn?.(node)));
    return (node && loads.get(node)) ?? null;
  };
  return {
    search: ({ row }) => [row.name, row.machine, row.providerID, ...row.addresses],
    order: (a, b) => compareNames(a.row.name, b.row.name),
    sorts: {
      name: ({ row }) => row.name,
      group: ({ row }) => row.group,
      ready: ({ row }) => row.ready,
      status: ({ row }) => row.status,
      version: ({ row }) => row.version,
      zone: ({ row }) => row.zone,
      createdAt: ({ row }) => row.createdAt,
      cpu: (entry) => shareOf(load(entry), 'cpu'),
      memory: (entry) => shareOf(load(entry), 'memory'),
      pods: (entry) => load(entry)?.requested?.pods,
    },
  };
}

export async function listNodes(
  session: Session,
  cluster: ClusterRef,
  query: z.infer<typeof nodeQuerySchema>,
): Promise<NodeListing> {
  const { view, state } = await readCluster(session, cluster);
  const { nodes, state: nodesState } = await readNodes(session, cluster);
  const placement = await readPlacement(session, cluster);
  const entries = rosterOf(view?.groups ?? [], view?.machines ?? [], nodes)
    .map((member) => ({ row: toNodeRow(member, member.group?.name ?? null, !!nodes), node: member.node }))
    .filter(({ row }) => row.hasNode || query.include);
  const filters = FILTERS.filter((name) => query[name] !== undefined);
  const matching = entries.filter(({ row }) => filters.every((name) => query[name] === row[name]));
  const { items, ...listing } = toListing(
    nodes || view?.machines ? matching : undefined,
    isLocal(cluster) ? nodesState : worstState(state, nodesState),
    query,
    nodeShape(placement),
  );
  const choicesOf = (name: keyof NodeListing['choices']): string[] =>
    uniq(entries.map(({ row }) => row[name]))
      .filter((value) => value !== null)
      .sort(compareNames);
  return {
    ...listing,
    items: items.map((entry) => toNodeItem(entry, placement)),
    choices: { group: choicesOf('group'), version: choicesOf('version'), zone: choicesOf('zone') },
  };
}
