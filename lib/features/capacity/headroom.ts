/**
 * Proves, without placing them, that pods find a node in whatever order they come. Free room is counted in slots, each
 * large enough for any of the pods. A pod fills one slot at most, so with a slot for each of them none is left out.
 */
import { sumBy } from 'es-toolkit';
import { oncePer, remembered } from '@/lib/base/collections';
import type { Steps } from '@/lib/base/steps';
import { HOSTNAME_LABEL } from '@/lib/kube/node';
import { labelOf } from '@/lib/kube/object';
import type { Pod } from '@/lib/kube/pod';
import type { Resources } from '@/lib/kube/requests';
import type { ClusterState } from '@/lib/scheduling/cluster-state';
import type { NodeInfo } from '@/lib/scheduling/node-info';
import { likenessOf } from './placing';
import { admits, isTied } from './share-out';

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

/** What is known of the pods that a node would lose. Every failure that takes the node shares it. */
interface Tenants {
  largest: Resources;
  /** Those whose place depends on more than room and a plain spread. */
  tied: Pod[];
  /** By `Needs.key`, the pod that avoids the most nodes. */
  choosiest: Map<string, { pod: Pod; needs: Needs }>;
}

function raiseTo(largest: Resources, requests: Resources): void {
  for (const name in requests) largest[name] = Math.max(largest[name] ?? 0, requests[name] ?? 0);
}

/** In powers of two, so that many failures share their counts. */
function slotSizeFor(nodes: Tenants[]): Resources {
  const largest: Resources = {};
  for (const tenants of nodes) raiseTo(largest, tenants.largest);
  return Object.fromEntries(
    Object.entries(largest).flatMap(([name, amount]) =>
      amount > 0 ? [[name, 2 ** Math.ceil(Math.log2(amount))]] : [],
    ),
  );
}

function slotsOn(node: NodeInfo, size: Resources, pod: Pod): number {
  const { host, pods } = node;
  if (!admits(host, pod)) return 0;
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

  private readonly tenantsOf = oncePer((pods: readonly Pod[]): Tenants => {
    const tenants: Tenants = { largest: {}, tied: [], choosiest: new Map() };
    for (const pod of pods) {
      raiseTo(tenants.largest, pod.demands.requests);
      const needs = this.knownNeedsOf(pod);
      if (!needs) tenants.tied.push(pod);
      else if (needs.avoids > (tenants.choosiest.get(needs.key)?.needs.avoids ?? -1))
        tenants.choosiest.set(needs.key, { pod, needs });
    }
    return tenants;
  });

  constructor(private readonly state: ClusterState) {}

  /** Those of the pods for which there is no such proof, once the nodes `lost` are gone. `moving` has a list for each. */
  *doubtful(moving: (readonly Pod[])[], lost: NodeInfo[]): Steps<Pod[]> {
    const nodes: Tenants[] = [];
    for (const pods of moving) yield void nodes.push(this.tenantsOf(pods));
    const [size, amount] = [slotSizeFor(nodes), sumBy(moving, ({ length }) => length)];
    const spare = new Map<string, Spare>();
    const isSure = (pod: Pod, needs: Needs | undefined): boolean => {
      if (!needs) return false;
      const { fewest, mostOnANode } = remembered(spare, needs.key, () =>
        this.spareFor(pod, needs, size, lost),
      );
      return fewest - needs.avoids * mostOnANode >= amount;
    };
    return nodes.flatMap(({ tied, choosiest }, index) =>
      [...choosiest.values()].every(({ pod, needs }) => isSure(pod, needs))
        ? tied
        : (moving[index] ?? []).filter((pod) => !isSure(pod, this.knownNeedsOf(pod))),
    );
  }

  private knownNeedsOf(pod: Pod): Needs | undefined {
    return remembered(this.needs, likenessOf(pod), () => this.needsOf(pod));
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
  private needsOf(pod: Pod): Needs | undefined {
    const { spread = [], nodeSelector, terms, tolerations } = pod.demands;
    const { index } = this.state;
    const wide = spread.filter(({ topologyKey }) => topologyKey !== HOSTNAME_LABEL);
    const isPlain = wide.length < 2 && wide.every(({ minDomains }) => minDomains <= 1);
    if (!isPlain || isTied(pod, index)) return undefined;
    const avoids = sumBy(spread, ({ topologyKey, selector }) =>
      topologyKey === HOSTNAME_LABEL && selector ? index.placedFor(selector, pod.namespace).length : 0,
    );
    const keys = spread.map(({ topologyKey }) => topologyKey);
    return {
      key: JSON.stringify([nodeSelector, terms, tolerations, keys]),
      spreadsOver: wide[0]?.topologyKey,
      avoids,
    };
  }
}
