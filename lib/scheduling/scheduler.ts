/** Runs the filters over a cluster state: where a pod fits, and why not elsewhere. */
import { oncePer, remembered } from '@/lib/base/collections';
import type { Demands, Unchecked } from '@/lib/kube/demands';
import type { ClusterState } from './cluster-state';
import { FILTERS } from './filters';
import type { Filter, NodeFilter } from './filters/filter';
import type { Misfit } from './fit';
import { whyNoNodeFits, type NoFitReason } from './no-fit';
import { nodeInfoOf, type NodeInfo } from './node-info';
import type { SchedulingPod } from './pod';
import type { Counts } from './topology-counts';

/** Up to this size, kube-scheduler scores every node that fits. Beyond it, only some. */
export const SMALL_CLUSTER = 100;

export type Verdict = {
  /** For each node that rejects the pod, every reason, in the order of the filters. kube-scheduler reports the first. */
  misfits: Map<string, Misfit[]>;
  unchecked: Unchecked[];
} & (
  | { kind: 'fits'; nodes: string[] }
  /** These nodes pass all that was checked, but something in `unchecked` may still object. */
  | { kind: 'unchecked'; nodes: string[] }
  | { kind: 'no-fit'; reason: NoFitReason }
);

/** The filters, ready for one pod. It holds until the state changes. */
export interface PodFilter {
  fits(node: NodeInfo): boolean;
  misfits(node: NodeInfo): Misfit[];
}

const staticRulesOf = oncePer(({ nodeSelector, terms, tolerations }: Demands) =>
  JSON.stringify([nodeSelector, terms, tolerations]),
);

export class Scheduler {
  private readonly staticFilters: Filter[];
  private readonly otherFilters: Filter[];
  /** For each set of static rules, the nodes that pass them. The state keeps these current. */
  private readonly admitted = new Map<string, Counts>();
  /** Where the last search stopped, for each set of static rules. */
  private readonly cursors = new Map<string, Iterator<string, undefined>>();

  constructor(
    readonly state: ClusterState,
    private readonly filters: readonly Filter[] = FILTERS,
  ) {
    this.staticFilters = filters.filter(({ isStatic }) => isStatic);
    this.otherFilters = filters.filter(({ isStatic }) => !isStatic);
  }

  fork(): Scheduler {
    return new Scheduler(this.state.fork(), this.filters);
  }

  /** The pod must not be on a node of the state: it would stand in its own way. */
  filterFor(pod: SchedulingPod): PodFilter {
    return this.prepare(pod, this.filters);
  }

  unchecked(pod: SchedulingPod): Unchecked[] {
    const ofFilters = this.filters.flatMap((filter) => filter.unchecked?.(pod, this.state) ?? []);
    return [...(pod.demands.unchecked ?? []), ...ofFilters];
  }

  /** Asks every node. */
  verdict(pod: SchedulingPod): Verdict {
    const filter = this.filterFor(pod);
    const nodes: string[] = [];
    const misfits = new Map<string, Misfit[]>();
    for (const [name, node] of this.state.nodes) {
      const found = filter.misfits(node);
      if (found.length > 0) misfits.set(name, found);
      else nodes.push(name);
    }
    const unchecked = this.unchecked(pod);
    if (nodes.length > 0)
      return { kind: unchecked.length > 0 ? 'unchecked' : 'fits', nodes, misfits, unchecked };
    return { kind: 'no-fit', reason: whyNoNodeFits([...misfits.values()]), misfits, unchecked };
  }

  /** The first `limit` nodes that fit, among those that `accept` lets through. Fewer means that there are no more. */
  feasibleNodes(pod: SchedulingPod, limit: number, accept?: (node: NodeInfo) => boolean): NodeInfo[] {
    const filter = this.prepare(pod, this.otherFilters);
    const found: NodeInfo[] = [];
    for (const node of this.candidates(pod)) {
      if ((accept?.(node) ?? true) && filter.fits(node) && found.push(node) >= limit) break;
    }
    return found;
  }

  /** The nodes that pass the static filters, once each. Like kube-scheduler, it goes on where the last search stopped. */
  *candidates(pod: SchedulingPod): Generator<NodeInfo> {
    const id = staticRulesOf(pod.demands);
    const admitted = remembered(this.admitted, id, () => {
      const checks = this.checksFor(pod, this.staticFilters);
      return this.state.counts.nodesBy({
        id: `${this.staticFilters.map(({ name }) => name).join()} ${id}`,
        domainOf: (host) => (passes(checks, nodeInfoOf(host, [])) ? host.name : undefined),
      });
    });
    for (let left = admitted.size; left > 0;) {
      const name = this.cursors.get(id)?.next().value;
      const node = name === undefined ? undefined : this.state.nodes.get(name);
      if (!node) this.cursors.set(id, admitted.keys());
      else {
        left--;
        yield node;
      }
    }
  }

  private checksFor(pod: SchedulingPod, filters: readonly Filter[]): NodeFilter[] {
    return filters.map((filter) => filter.preFilter(pod, this.state)).filter((check) => check !== undefined);
  }

  private prepare(pod: SchedulingPod, filters: readonly Filter[]): PodFilter {
    const checks = this.checksFor(pod, filters);
    return {
      fits: (node) => {
        this.state.looks++;
        return passes(checks, node);
      },
      misfits: (node) => {
        this.state.looks++;
        return checks.flatMap((check) => check(node));
      },
    };
  }
}

function passes(checks: NodeFilter[], node: NodeInfo): boolean {
  return checks.every((check) => check(node).length === 0);
}
