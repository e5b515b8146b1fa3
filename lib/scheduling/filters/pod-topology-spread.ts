import { oncePer } from '@/lib/base/collections';
import type { Demands } from '@/lib/kube/demands';
import { labelOf } from '@/lib/kube/object';
import type { SpreadConstraint } from '@/lib/kube/pod-rules';
import { selects } from '@/lib/kube/selector';
import { untoleratedTaints } from '@/lib/kube/tolerations';
import type { ClusterState } from '@/lib/scheduling/cluster-state';
import { CORDON_TAINT, labelMisfits, type Host, type Misfit } from '@/lib/scheduling/fit';
import type { SchedulingPod } from '@/lib/scheduling/pod';
import type { Counts, NodeQuery } from '@/lib/scheduling/topology-counts';
import type { Filter } from './filter';

/** A cordoned node gets its taint a moment later, so it counts as having it. */
function toleratesNode({ tolerations }: Demands, { taints, cordoned }: Host): boolean {
  return untoleratedTaints(cordoned ? [...taints, CORDON_TAINT] : taints, tolerations).length === 0;
}

/** For each constraint, the nodes that make up its domains. By default, cordoned, tainted and full nodes are among them. */
const domainsOf = oncePer((demands: Demands) => {
  const { spread = [], nodeSelector, terms, tolerations } = demands;
  const keys = spread.map(({ topologyKey }) => topologyKey);
  return spread.map((constraint) => {
    const { topologyKey, honorsNodeAffinity, honorsTaints, selector } = constraint;
    const policies = [honorsNodeAffinity && [nodeSelector, terms], honorsTaints && [tolerations]];
    const domains: NodeQuery = {
      id: JSON.stringify(['spread', topologyKey, keys, policies]),
      domainOf: (host) =>
        keys.every((key) => Object.hasOwn(host.labels, key)) &&
        (!honorsNodeAffinity || labelMisfits(demands, host).length === 0) &&
        (!honorsTaints || toleratesNode(demands, host))
          ? host.labels[topologyKey]
          : undefined,
    };
    return { constraint, domains, podsId: domains.id + JSON.stringify(selector) };
  });
});

function countPods(
  { namespace }: SchedulingPod,
  { constraint: { selector }, domains, podsId }: ReturnType<typeof domainsOf>[number],
  state: ClusterState,
): Counts {
  // Here an empty selector counts no pod, although it matches the pod that is being scheduled.
  if (!selector?.length) return new Map();
  return state.counts.podsBy({
    id: `${podsId} ${namespace}`,
    selector,
    namespaces: [namespace],
    domainOf: (host, pod) => (state.isTerminating(pod) ? undefined : domains.domainOf(host)),
  });
}

function fewestIn(pods: Counts, domains: number, { minDomains }: SpreadConstraint): number {
  if (domains < minDomains || pods.size < domains) return 0;
  let fewest = Infinity;
  for (const count of pods.values()) fewest = Math.min(fewest, count);
  return fewest;
}

export const podTopologySpread: Filter = {
  name: 'PodTopologySpread',
  preFilter(pod, state) {
    if (!pod.demands.spread) return undefined;
    const checks = domainsOf(pod.demands).map((each) => {
      const { topologyKey, maxSkew, selector } = each.constraint;
      const pods = countPods(pod, each, state);
      const fewest = fewestIn(pods, state.counts.nodesBy(each.domains).size, each.constraint);
      const self = Number(selects(selector, pod.labels));
      return ({ labels }: Host): Misfit | undefined => {
        const domain = labelOf(labels, topologyKey);
        if (domain === undefined) return { kind: 'spread-key', topologyKey };
        const skew = (pods.get(domain) ?? 0) + self - fewest;
        return skew > maxSkew ? { kind: 'spread', topologyKey, maxSkew, skew } : undefined;
      };
    });
    return ({ host }) => checks.map((check) => check(host)).filter((misfit) => misfit !== undefined);
  },
};
