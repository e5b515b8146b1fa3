/**
 * Proves, without placing them, that pods find a node in whatever order they come. Free room is counted in slots, each
 * large enough for any of the pods. A pod fills one slot at most, so with a slot for each of them none is left out.
 */
import { sumBy } from 'es-toolkit';
import { remembered } from '@/lib/base/collections';
import { labelOf } from '@/lib/kube/object';
import type { Pod } from '@/lib/kube/pod';
import type { Resources } from '@/lib/kube/requests';
import type { ClusterState } from '@/lib/scheduling/cluster-state';
import { ruleMisfits } from '@/lib/scheduling/fit';
import type { NodeInfo } from '@/lib/scheduling/node-info';
import { likenessOf } from './placing';

const HOSTNAME = 'kubernetes.io/hostname';

/** What decides which slots a pod can use. */
interface Needs {
  /** Pods with the same key can use the same nodes. */
  key: string;
  /** The one topology, wider than a node, over which it spreads. */
  spreadsOver?: string;
  /** How many nodes its spread over nodes may rule out, because they have one of its kind. */
  avoids: number;
}

interface Slots {
  byDomain: Map<string, number>;
  mostOnANode: number;
}

interface Spare {
  fewest: number;
  mostOnANode: number;
}

/** In powers of two, so that many failures share their counts. */
function slotSizeFor(pods: Pod[]): Resources {
  const largest: Resources = {};
  for (const {
    demands: { requests },
  } of pods)
    for (const name in requests) largest[name] = Math.max(largest[name] ?? 0, requests[name] ?? 0);
  return Object.fromEntries(
    Object.entries(largest).flatMap(([name, amount]) =>
      amount > 0 ? [[name, 2 ** Math.ceil(Math.log2(amount))]] : [],
    ),
  );
}

function slotsOn(node: NodeInfo, size: Resources, { demands }: Pod): number {
  const { host, pods } = node;
  const hasKeys = (demands.spread ?? []).every(({ topologyKey }) => Object.hasOwn(host.labels, topologyKey));
  if (!hasKeys || ruleMisfits(demands, host).length > 0) return 0;
  const { requested } = node.load();
  const fitting = Object.entries(size).map(
    ([name, amount = 1]) => ((host.allocatable[name] ?? 0) - (requested[name] ?? 0)) / amount,
  );
  return Math.max(Math.floor(Math.min((host.allocatable.pods ?? 0) - pods.length, ...fitting)), 0);
}

const domainOf = ({ host }: NodeInfo, { spreadsOver }: Needs): string | undefined =>
  spreadsOver ? labelOf(host.labels, spreadsOver) : '';

export class Headroom {
  /** In looks at a node. */
  work = 0;
  private readonly needs = new Map<string, Needs | undefined>();
  private readonly slots = new Map<string, Slots>();

  constructor(private readonly state: ClusterState) {}

  /** Those of the pods for which there is no such proof, once the nodes `lost` are gone. */
  doubtful(pods: Pod[], lost: NodeInfo[]): Pod[] {
    const size = slotSizeFor(pods);
    const spare = new Map<string, Spare>();
    return pods.filter((pod) => {
      const needs = remembered(this.needs, likenessOf(pod), () => this.needsOf(pod));
      if (!needs) return true;
      const { fewest, mostOnANode } = remembered(spare, needs.key, () =>
        this.spareFor(pod, needs, size, lost),
      );
      return fewest - needs.avoids * mostOnANode < pods.length;
    });
  }

  /** A spread may insist on any one domain, so the one with the fewest slots counts. */
  private spareFor(pod: Pod, needs: Needs, size: Resources, lost: NodeInfo[]): Spare {
    const { byDomain, mostOnANode } = remembered(this.slots, needs.key + JSON.stringify(size), () =>
      this.count(pod, needs, size),
    );
    const left = new Map(byDomain);
    for (const node of lost) {
      const domain = domainOf(node, needs);
      if (domain !== undefined) left.set(domain, (left.get(domain) ?? 0) - slotsOn(node, size, pod));
    }
    return { fewest: left.size > 0 ? Math.min(...left.values()) : 0, mostOnANode };
  }

  private count(pod: Pod, needs: Needs, size: Resources): Slots {
    const slots: Slots = { byDomain: new Map(), mostOnANode: 0 };
    for (const node of this.state.nodes.values()) {
      const [domain, amount] = [domainOf(node, needs), slotsOn(node, size, pod)];
      if (domain !== undefined) slots.byDomain.set(domain, (slots.byDomain.get(domain) ?? 0) + amount);
      slots.mostOnANode = Math.max(slots.mostOnANode, amount);
    }
    this.work += this.state.nodes.size;
    return slots;
  }

  /** `undefined` for a pod whose place depends on more than room and a plain spread. */
  private needsOf({ claims, demands, labels, namespace }: Pod): Needs | undefined {
    const {
      hostPorts,
      podAffinity,
      podAntiAffinity,
      spread = [],
      nodeSelector,
      terms,
      tolerations,
    } = demands;
    const { index } = this.state;
    const wide = spread.filter(({ topologyKey }) => topologyKey !== HOSTNAME);
    const isPlain = wide.length < 2 && wide.every(({ minDomains }) => minDomains <= 1);
    const ties = [claims, hostPorts, podAffinity, podAntiAffinity, index.termsAgainst(labels)];
    if (!isPlain || ties.some((each) => each?.length)) return undefined;
    const avoids = sumBy(spread, ({ topologyKey, selector }) =>
      topologyKey === HOSTNAME && selector
        ? sumBy([...index.podsFor(selector, [namespace]).values()], ({ length }) => length)
        : 0,
    );
    const keys = spread.map(({ topologyKey }) => topologyKey);
    return {
      key: JSON.stringify([nodeSelector, terms, tolerations, keys]),
      spreadsOver: wide[0]?.topologyKey,
      avoids,
    };
  }
}
