/** Finds the node for a pod, without asking every node again each time that a Pending pod is tried. */
import { maxBy } from 'es-toolkit';
import { oncePer } from '@/lib/base/collections';
import type { Demands } from '@/lib/kube/demands';
import type { Pod } from '@/lib/kube/pod';
import type { Misfit } from '@/lib/scheduling/fit';
import type { NodeInfo } from '@/lib/scheduling/node-info';
import { SMALL_CLUSTER, type Scheduler } from '@/lib/scheduling/scheduler';
import { avoidanceOf, scoresOf } from '@/lib/scheduling/scores';
import type { Variation } from './variation';

export const NODES_TO_SCORE = 12;

/** These can end through a change on another node. Any other holds until the node itself loses a pod or changes. */
const DEPENDS_ON_OTHER_NODES: ReadonlySet<Misfit['kind']> = new Set([
  'claim-in-use',
  'pod-affinity',
  'pod-anti-affinity',
  'repelled',
  'spread',
  'spread-key',
] as const);

/** For pods that once found no node: the nodes that may yet take them. */
interface Shortlist {
  names: Set<string>;
  /** How many of the reopened nodes have been added. */
  seen: number;
}

const demandsKey = oncePer(({ requests, hostPorts, nodeSelector, terms, tolerations }: Demands) =>
  JSON.stringify([requests, hostPorts, nodeSelector, terms, tolerations]),
);

/** Pods that ask the same of a node share a shortlist. Claims are each pod's own. */
const shortlistKey = ({ uid, claims, demands }: Pod): string => (claims ? uid : demandsKey(demands));

export class NodeFinder {
  private readonly reopened: string[] = [];
  private readonly shortlists = new Map<string, Shortlist>();

  constructor(
    private readonly scheduler: Scheduler,
    private readonly variation: Variation,
  ) {}

  get isSmall(): boolean {
    return this.scheduler.state.nodes.size <= SMALL_CLUSTER;
  }

  /** For a node that is new, has lost a pod or is no longer cordoned. */
  reopen(name: string): void {
    this.reopened.push(name);
  }

  find(pod: Pod): string | undefined {
    const shortlist = this.shortlists.get(shortlistKey(pod));
    const nodes = shortlist ? this.searchShortlist(pod, shortlist) : this.searchAll(pod);
    if (nodes.length < 2) return nodes[0]?.host.name;
    const scores = scoresOf(pod, nodes, this.scheduler.state);
    const scored = nodes.map(({ host }, index) => ({
      name: host.name,
      score:
        (scores[index] ?? 0) +
        this.variation.scoreJitter() +
        (host.cordoned ? this.variation.imageLocality : 0),
    }));
    return maxBy(scored, ({ score }) => score)?.name;
  }

  private get enough(): number {
    return this.isSmall ? Infinity : NODES_TO_SCORE;
  }

  private searchAll(pod: Pod): NodeInfo[] {
    const { scheduler, enough } = this;
    // The scheduler's own sample is far larger, and would hold nodes that the pod does not avoid.
    const welcome = this.isSmall
      ? []
      : scheduler.feasibleNodes(pod, enough, (node) => !avoidanceOf(pod, node));
    const nodes = welcome.length > 0 ? welcome : scheduler.feasibleNodes(pod, enough);
    if (nodes.length > 0) return nodes;
    const names = new Set(Array.from(scheduler.candidates(pod), ({ host }) => host.name));
    this.shortlists.set(shortlistKey(pod), { names, seen: this.reopened.length });
    return [];
  }

  private searchShortlist(pod: Pod, shortlist: Shortlist): NodeInfo[] {
    const { names } = shortlist;
    for (const name of this.reopened.slice(shortlist.seen)) names.add(name);
    shortlist.seen = this.reopened.length;
    if (names.size === 0) return [];

    const filter = this.scheduler.filterFor(pod);
    const found: NodeInfo[] = [];
    for (const name of names) {
      const node = this.scheduler.state.nodes.get(name);
      const misfits = node ? filter.misfits(node) : [];
      if (!node || misfits.some(({ kind }) => !DEPENDS_ON_OTHER_NODES.has(kind))) names.delete(name);
      else if (misfits.length === 0 && found.push(node) >= this.enough) break;
    }
    return found;
  }
}
