/** A change as a picture: the nodes before and after, and where each workload goes. It shows one simulation. */
import { countBy, uniq } from 'es-toolkit';
import { groupBy } from '@/lib/base/collections';
import type { Subject } from '@/lib/plan/subject';
import type { NodeInfo } from '@/lib/scheduling/node-info';
import type { AffectedPod } from './affected-pods';
import type { InitialState } from './simulation/initial-state';
import type { SimulationResult } from './simulation/simulation';
import { subjectKey } from './subjects';

const MOST_NODES = 12;
const MOST_WORKLOADS = 30;
const MOST_DESTINATIONS = 4;

export interface NodeFill {
  name: string;
  role: 'leaves' | 'drained' | 'new' | 'stays';
  /** The shares that its pods request. Null where its size is not known. */
  cpu: number | null;
  memory: number | null;
}

export interface Move {
  workload: Subject;
  to: { node: string; isNew: boolean; pods: number }[];
  /** How many go to further nodes. */
  elsewhere: number;
  pending: number;
}

/** The first of a list, and how long all of it is. */
export interface Excerpt<Item> {
  items: Item[];
  total: number;
}

export interface Picture {
  before: Excerpt<NodeFill>;
  after: Excerpt<NodeFill>;
  moves: Excerpt<Move>;
}

function fillOf(node: NodeInfo, role: NodeFill['role']): NodeFill {
  const share = (name: string): number | null => {
    const room = node.host.allocatable[name];
    return room && Number.isFinite(room) ? (node.load().requested[name] ?? 0) / room : null;
  };
  return { name: node.host.name, role, cpu: share('cpu'), memory: share('memory') };
}

export function pictureOf(
  { scheduler }: InitialState,
  result: SimulationResult,
  moving: AffectedPod[],
): Picture | undefined {
  const { exits, placed, nodes: after } = result;
  const before = scheduler.state.nodes;
  const emptied = new Set(exits.flatMap(({ node }) => node ?? []));
  const arrived = [...after.keys()].filter((name) => !before.has(name));
  const names = uniq([
    ...emptied,
    ...arrived,
    ...moving.flatMap(({ pod }) => [pod.node ?? '', placed.get(pod.uid) ?? '']),
  ]);
  const roleOf = (name: string): NodeFill['role'] =>
    !before.has(name) ? 'new' : !after.has(name) ? 'leaves' : emptied.has(name) ? 'drained' : 'stays';
  const side = (nodes: ReadonlyMap<string, NodeInfo>): Excerpt<NodeFill> => {
    const present = names.flatMap((name) => nodes.get(name) ?? []);
    return {
      items: present.slice(0, MOST_NODES).map((node) => fillOf(node, roleOf(node.host.name))),
      total: present.length,
    };
  };

  const moves = [...groupBy(moving, ({ workload }) => subjectKey(workload)).values()].flatMap(
    (pods): Move[] => {
      const nodes = pods.flatMap(({ pod }) =>
        result.waiting.has(pod.uid) ? [] : (placed.get(pod.uid) ?? []),
      );
      const to = Object.entries(countBy(nodes, String))
        .slice(0, MOST_DESTINATIONS)
        .map(([node, amount]) => ({ node, isNew: !before.has(node), pods: amount }));
      const pending = pods.filter(({ pod }) => result.waiting.has(pod.uid)).length;
      const elsewhere = to.reduce((left, each) => left - each.pods, nodes.length);
      return pods[0] && nodes.length + pending > 0
        ? [{ workload: pods[0].workload, to, elsewhere, pending }]
        : [];
    },
  );
  if (moves.length === 0) return undefined;
  moves.sort((a, b) => b.pending - a.pending);
  return {
    before: side(before),
    after: side(after),
    moves: { items: moves.slice(0, MOST_WORKLOADS), total: moves.length },
  };
}
