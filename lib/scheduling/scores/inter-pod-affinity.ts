/** The InterPodAffinity score: the pod's own preferences, and the terms of other pods that select it. */
import { sumBy } from 'es-toolkit';
import { labelOf } from '@/lib/kube/object';
import type { ClusterState } from '@/lib/scheduling/cluster-state';
import type { NodeInfo } from '@/lib/scheduling/node-info';
import type { SchedulingPod } from '@/lib/scheduling/pod';
import { countMatches, matches } from '@/lib/scheduling/pod-terms';

/** From 0 for the worst of the nodes to 1 for the best, however small the weights are. */
export function affinityScores(pod: SchedulingPod, nodes: NodeInfo[], state: ClusterState): number[] {
  const own = (pod.demands.preferredTerms ?? []).map(({ term, weight }) => {
    const owned = { namespace: pod.namespace, term };
    return { term, weight, counts: countMatches(owned, [owned], state) };
  });
  const ofOthers = state.index
    .termsWeighing(pod.labels)
    .filter((held) => matches(held, pod, state))
    .map((held) => ({ term: held.term, weight: held.weight ?? 0, counts: state.counts.holdersOf(held) }));
  const terms = [...own, ...ofOthers];
  const totals = nodes.map(({ host }) =>
    sumBy(terms, ({ term, weight, counts }) => {
      const domain = labelOf(host.labels, term.topologyKey);
      return domain === undefined ? 0 : weight * (counts.get(domain) ?? 0);
    }),
  );
  const [least, most] = [Math.min(...totals), Math.max(...totals)];
  return totals.map((total) => (total - least) / (most - least || 1));
}
