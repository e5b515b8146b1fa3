/** The PodTopologySpread score: the pod's ScheduleAnyway constraints, or the scheduler's default ones. */
import { sumBy } from 'es-toolkit';
import { oncePer } from '@/lib/base/collections';
import type { Demands } from '@/lib/kube/demands';
import { HOSTNAME_LABEL, ZONE_LABEL } from '@/lib/kube/node';
import { labelOf } from '@/lib/kube/object';
import type { ClusterState } from '@/lib/scheduling/cluster-state';
import type { NodeInfo } from '@/lib/scheduling/node-info';
import type { SchedulingPod } from '@/lib/scheduling/pod';
import { countPods, spreadDomains } from '@/lib/scheduling/spread-domains';
import type { Counts } from '@/lib/scheduling/topology-counts';
import { SMALL_CLUSTER } from '@/lib/scheduling/scheduler';

interface CountedConstraint {
  topologyKey: string;
  maxSkew: number;
  pods: Counts;
}

const DEFAULT_CONSTRAINTS = [
  { topologyKey: HOSTNAME_LABEL, maxSkew: 3 },
  { topologyKey: ZONE_LABEL, maxSkew: 5 },
];
/** Their pods get the default constraints, unless they have any of their own. */
const SPREADING_OWNERS = ['ReplicaSet', 'ReplicationController', 'StatefulSet'];

const domainsOf = oncePer((demands: Demands) => spreadDomains(demands.preferredSpread ?? [], demands));

function defaultConstraints(
  { owner, demands }: SchedulingPod,
  nodes: NodeInfo[],
  state: ClusterState,
): CountedConstraint[] {
  if (!owner || demands.spread || !SPREADING_OWNERS.includes(owner.kind)) return [];
  // In a large cluster, a pod's siblings are looked for only on the nodes that are scored.
  const searched = state.nodes.size > SMALL_CLUSTER ? nodes : [...state.nodes.values()];
  const siblings = searched
    .filter((node) => node.runsPodOf(owner.uid))
    .map(({ host, pods }) => ({
      host,
      amount: sumBy(pods, (other) => Number(other.owner?.uid === owner.uid && !state.isTerminating(other))),
    }));
  return DEFAULT_CONSTRAINTS.map((constraint) => {
    const pods = new Map<string, number>();
    for (const { host, amount } of siblings) {
      const domain = labelOf(host.labels, constraint.topologyKey);
      if (domain !== undefined) pods.set(domain, (pods.get(domain) ?? 0) + amount);
    }
    return { ...constraint, pods };
  });
}

/** 1 for the least crowded of the nodes, and 0 for one that lacks a label by which the pod itself spreads. */
export function spreadScores(pod: SchedulingPod, nodes: NodeInfo[], state: ClusterState): number[] {
  const { preferredSpread } = pod.demands;
  const constraints = preferredSpread
    ? domainsOf(pod.demands).map((each) => ({ ...each.constraint, pods: countPods(pod, each, state) }))
    : defaultConstraints(pod, nodes, state);
  const scored = nodes.filter(
    ({ host }) =>
      preferredSpread?.every(({ topologyKey }) => Object.hasOwn(host.labels, topologyKey)) ?? true,
  );
  const measures = constraints.map(({ topologyKey, maxSkew, pods }) => {
    const domains = new Set(scored.map(({ host }) => labelOf(host.labels, topologyKey)));
    const weight = Math.log(domains.size + 2);
    return ({ host }: NodeInfo): number => {
      const domain = labelOf(host.labels, topologyKey);
      return domain === undefined ? 0 : (pods.get(domain) ?? 0) * weight + maxSkew - 1;
    };
  });
  const crowding = new Map(
    scored.map((node) => [node, Math.round(sumBy(measures, (measure) => measure(node)))]),
  );
  const [least, most] = [Math.min(...crowding.values()), Math.max(...crowding.values())];
  return nodes.map((node) => {
    const found = crowding.get(node);
    return found === undefined ? 0 : 1 - (found - least) / (most || 1);
  });
}
