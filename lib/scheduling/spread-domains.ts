/** Which nodes and pods a topology spread constraint counts. */
import type { Demands } from '@/lib/kube/demands';
import type { SpreadConstraint } from '@/lib/kube/pod-rules';
import { untoleratedTaints } from '@/lib/kube/tolerations';
import type { ClusterState } from './cluster-state';
import { CORDON_TAINT, labelMisfits, type Host } from './fit';
import type { SchedulingPod } from './pod';
import type { Counts, NodeQuery } from './topology-counts';

interface SpreadDomains {
  constraint: SpreadConstraint;
  domains: NodeQuery;
  podsId: string;
}

/** A cordoned node gets its taint a moment later, so it counts as having it. */
function toleratesNode({ tolerations }: Demands, { taints, cordoned }: Host): boolean {
  return untoleratedTaints(cordoned ? [...taints, CORDON_TAINT] : taints, tolerations).length === 0;
}

/** For each constraint, the nodes that make up its domains. By default, cordoned, tainted and full nodes are among them. */
export function spreadDomains(constraints: SpreadConstraint[], demands: Demands): SpreadDomains[] {
  const { nodeSelector, terms, tolerations } = demands;
  const keys = constraints.map(({ topologyKey }) => topologyKey);
  return constraints.map((constraint) => {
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
}

export function countPods(
  { namespace }: SchedulingPod,
  { constraint: { selector }, domains, podsId }: SpreadDomains,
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
