/**
 * On which nodes to look for certain pods. It only grows, and may name a node that has since lost the pod. That lets all
 * forks of a state share one, and none has to keep it exact.
 */
import { minBy, uniq } from 'es-toolkit';
import { oncePer, remembered } from '@/lib/base/collections';
import type { Demands } from '@/lib/kube/demands';
import { labelOf, type StringMap } from '@/lib/kube/object';
import type { PodAffinityTerm } from '@/lib/kube/pod-rules';
import type { Selector } from '@/lib/kube/selector';
import type { NodeInfo } from './node-info';
import type { SchedulingPod } from './pod';
import { SelectorIndex } from './selector-index';

/** A term without a weight is required anti-affinity, which keeps other pods out. One with a weight scores their nodes. */
interface Influence {
  term: PodAffinityTerm;
  weight?: number;
}

/** A term, and the pods of one namespace that have it. */
export interface HeldTerm extends Influence {
  namespace: string;
  nodes: Set<string>;
}

interface Placed {
  pod: SchedulingPod;
  node: string;
}

/** Pods by something that they have, such as the value of one label. */
class Lookup {
  readonly placed = new Map<string, Placed[]>();

  constructor(private readonly valuesOf: (pod: SchedulingPod) => (string | undefined)[]) {}

  add(placed: Placed): void {
    for (const value of this.valuesOf(placed.pod))
      if (value !== undefined) remembered(this.placed, value, () => []).push(placed);
  }
}

/** kube-scheduler's default `hardPodAffinityWeight`: a pod is drawn to those that require it. */
const REQUIRED_AFFINITY_WEIGHT = 1;

export const hasPodTerms = ({ demands }: SchedulingPod): boolean =>
  !!(demands.podAntiAffinity ?? demands.podAffinity ?? demands.preferredTerms);

const influencesOf = oncePer(({ podAntiAffinity = [], podAffinity = [], preferredTerms = [] }: Demands) =>
  [
    ...podAntiAffinity.map((term) => ({ term })),
    ...podAffinity.map((term) => ({ term, weight: REQUIRED_AFFINITY_WEIGHT })),
    ...preferredTerms,
  ].map((influence: Influence) => ({ influence, id: JSON.stringify(influence) })),
);

class NamespaceIndex {
  readonly placed: Placed[] = [];
  readonly lookups = new Map<string, Lookup>();
  readonly heldTerms = new Map<string, HeldTerm>();

  /** A lookup is built when it is first asked. */
  podsWith(name: string, valuesOf: Lookup['valuesOf'], values: string[]): Placed[] {
    const lookup = remembered(this.lookups, name, () => {
      const built = new Lookup(valuesOf);
      for (const placed of this.placed) built.add(placed);
      return built;
    });
    return values.flatMap((value) => lookup.placed.get(value) ?? []);
  }

  podsFor(selector: Selector): Placed[] {
    const byLabel = selector
      .filter(({ operator }) => operator === 'In')
      .map(({ key, values = [] }) =>
        this.podsWith(`label ${key}`, ({ labels }) => [labelOf(labels, key)], values),
      );
    return minBy(byLabel, ({ length }) => length) ?? this.placed;
  }
}

export class PodIndex {
  private readonly namespaces = new Map<string, NamespaceIndex>();
  private readonly antiAffinity = new SelectorIndex<HeldTerm>();
  private readonly weighted = new SelectorIndex<HeldTerm>();

  constructor(nodes: Iterable<NodeInfo>) {
    for (const { host, pods } of nodes) for (const pod of pods) this.add(pod, host.name);
  }

  add(pod: SchedulingPod, node: string): void {
    const index = remembered(this.namespaces, pod.namespace, () => new NamespaceIndex());
    const placed = { pod, node };
    index.placed.push(placed);
    if (index.lookups.size > 0) for (const lookup of index.lookups.values()) lookup.add(placed);
    if (hasPodTerms(pod)) for (const { nodes } of this.termsHeldBy(pod)) nodes.add(node);
  }

  /** Equal terms in one namespace give the same object. */
  termsHeldBy({ namespace, demands }: SchedulingPod): HeldTerm[] {
    const { heldTerms } = remembered(this.namespaces, namespace, () => new NamespaceIndex());
    return influencesOf(demands).map(({ influence, id }) =>
      remembered(heldTerms, id, () => {
        const held = { ...influence, namespace, nodes: new Set<string>() };
        const index = held.weight === undefined ? this.antiAffinity : this.weighted;
        if (held.term.selector) index.add(held.term.selector, held);
        return held;
      }),
    );
  }

  /** The anti-affinity terms that may select a pod with these labels. */
  termsAgainst(labels: StringMap): HeldTerm[] {
    return this.antiAffinity.candidatesFor(labels);
  }

  /** The terms with a weight that may select a pod with these labels. */
  termsWeighing(labels: StringMap): HeldTerm[] {
    return this.weighted.candidatesFor(labels);
  }

  /** The pods of one namespace that the selector may select. */
  placedFor(selector: Selector, namespace: string): Placed[] {
    return this.namespaces.get(namespace)?.podsFor(selector) ?? [];
  }

  /** By node, the pods that the selector may select. Without `namespaces`, in all of them. */
  podsFor(
    selector: Selector,
    namespaces: Iterable<string> = this.namespaces.keys(),
  ): Map<string, SchedulingPod[]> {
    const byNode = new Map<string, SchedulingPod[]>();
    for (const name of namespaces)
      for (const { pod, node } of this.placedFor(selector, name))
        remembered(byNode, node, () => []).push(pod);
    return byNode;
  }

  nodesWithClaim(namespace: string, claim: string): string[] {
    const claimsOf = ({ claims = [] }: SchedulingPod): string[] => claims.map(({ name }) => name);
    const users = this.namespaces.get(namespace)?.podsWith('claim', claimsOf, [claim]) ?? [];
    return uniq(users.map(({ node }) => node));
  }
}
