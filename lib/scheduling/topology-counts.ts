/** Pods and nodes counted by topology domain. A count is made when it is first asked for, and kept current from then on. */
import { remembered } from '@/lib/base/collections';
import { labelOf } from '@/lib/kube/object';
import { selects, type Selector } from '@/lib/kube/selector';
import type { Host } from './fit';
import type { NodeInfo } from './node-info';
import type { SchedulingPod } from './pod';
import { hasPodTerms, type HeldTerm, type PodIndex } from './pod-index';
import { SelectorIndex } from './selector-index';

/** By domain. A domain with nothing in it is left out. */
export type Counts = ReadonlyMap<string, number>;

/** Queries with the same `id` must count the same. `domainOf` answers `undefined` for what does not count. */
export interface NodeQuery {
  id: string;
  domainOf(host: Host): string | undefined;
}

export interface PodQuery {
  id: string;
  selector: Selector;
  /** Where to look; everywhere when left out. */
  namespaces?: string[];
  domainOf(host: Host, pod: SchedulingPod): string | undefined;
}

class Tally<Subject extends unknown[]> {
  readonly counts = new Map<string, number>();

  constructor(private readonly domainOf: (...subject: Subject) => string | undefined) {}

  add(amount: number, ...subject: Subject): void {
    const domain = this.domainOf(...subject);
    if (domain === undefined) return;
    const count = (this.counts.get(domain) ?? 0) + amount;
    if (count === 0) this.counts.delete(domain);
    else this.counts.set(domain, count);
  }
}

type PodTally = Tally<[Host, SchedulingPod]>;

export class TopologyCounts {
  private readonly ofNodes = new Map<string, Tally<[Host]>>();
  private readonly ofPods = new Map<string, PodTally>();
  private readonly bySelector = new SelectorIndex<PodTally>();
  private readonly ofHolders = new Map<HeldTerm, PodTally>();

  /** `onLooks` is told how many nodes each new count had to look at. */
  constructor(
    private readonly nodes: ReadonlyMap<string, NodeInfo>,
    private readonly index: PodIndex,
    private readonly onLooks: (nodes: number) => void,
  ) {}

  nodesBy({ id, domainOf }: NodeQuery): Counts {
    return remembered(this.ofNodes, id, () => {
      const tally = new Tally(domainOf);
      for (const { host } of this.nodes.values()) tally.add(1, host);
      this.onLooks(this.nodes.size);
      return tally;
    }).counts;
  }

  podsBy({ id, selector, namespaces, domainOf }: PodQuery): Counts {
    return remembered(this.ofPods, id, () => {
      const tally: PodTally = new Tally((host, pod) =>
        (!namespaces || namespaces.includes(pod.namespace)) && selects(selector, pod.labels)
          ? domainOf(host, pod)
          : undefined,
      );
      const candidates = this.index.podsFor(selector, namespaces);
      for (const [name, listed] of candidates) {
        const node = this.nodes.get(name);
        // Comparing references spares reading the node's other pods, which costs most of the time in a large cluster.
        if (node) for (const pod of node.pods) if (listed.includes(pod)) tally.add(1, node.host, pod);
      }
      this.onLooks(candidates.size);
      this.bySelector.add(selector, tally);
      return tally;
    }).counts;
  }

  /** The pods that have a term, by that term's domains. */
  holdersOf(held: HeldTerm): Counts {
    const holds = (pod: SchedulingPod): boolean =>
      hasPodTerms(pod) && pod.namespace === held.namespace && this.index.termsHeldBy(pod).includes(held);
    return remembered(this.ofHolders, held, () => {
      const tally: PodTally = new Tally(({ labels }, pod) =>
        holds(pod) ? labelOf(labels, held.term.topologyKey) : undefined,
      );
      for (const name of held.nodes) {
        const node = this.nodes.get(name);
        if (node) for (const pod of node.pods) tally.add(1, node.host, pod);
      }
      this.onLooks(held.nodes.size);
      return tally;
    }).counts;
  }

  countNode(amount: 1 | -1, { host, pods }: NodeInfo): void {
    for (const tally of this.ofNodes.values()) tally.add(amount, host);
    for (const pod of pods) this.countPod(amount, host, pod);
  }

  countPod(amount: 1 | -1, host: Host, pod: SchedulingPod): void {
    for (const tally of this.bySelector.candidatesFor(pod.labels)) tally.add(amount, host, pod);
    if (!hasPodTerms(pod)) return;
    for (const held of new Set(this.index.termsHeldBy(pod))) this.ofHolders.get(held)?.add(amount, host, pod);
  }
}
