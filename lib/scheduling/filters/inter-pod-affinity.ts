/** Required pod affinity and anti-affinity. Pods on every node count, cordoned or not, and terminating ones too. */
import { labelOf } from '@/lib/kube/object';
import type { PodAffinityTerm } from '@/lib/kube/pod-rules';
import { selects } from '@/lib/kube/selector';
import type { ClusterState } from '@/lib/scheduling/cluster-state';
import type { Host, Misfit } from '@/lib/scheduling/fit';
import type { SchedulingPod } from '@/lib/scheduling/pod';
import { canJudge, countMatches, matches } from '@/lib/scheduling/pod-terms';
import type { Counts } from '@/lib/scheduling/topology-counts';
import type { Filter } from './filter';

function hasPodIn(counts: Counts, { topologyKey }: PodAffinityTerm, { labels }: Host): boolean {
  const domain = labelOf(labels, topologyKey);
  return domain !== undefined && counts.has(domain);
}

interface Rule {
  misfit: Misfit;
  rejects(host: Host): boolean;
}

function affinityRules(pod: SchedulingPod, state: ClusterState): Rule[] {
  const { podAffinity = [] } = pod.demands;
  if (!podAffinity.every((term) => canJudge(term, state))) return [];
  const required = podAffinity.map((term) => ({ namespace: pod.namespace, term }));
  const counted = required.map((owned) => ({ ...owned, counts: countMatches(owned, required, state) }));
  // Pods that want to be with each other could otherwise never start.
  const isFirst = counted.every((each) => each.counts.size === 0 && matches(each, pod, state));
  return counted.map(({ term, counts }) => ({
    misfit: { kind: 'pod-affinity', term },
    rejects: (host) =>
      !(isFirst ? Object.hasOwn(host.labels, term.topologyKey) : hasPodIn(counts, term, host)),
  }));
}

function antiAffinityRules({ namespace, demands }: SchedulingPod, state: ClusterState): Rule[] {
  return (demands.podAntiAffinity ?? []).map((term) => {
    const counts = countMatches({ namespace, term }, [{ namespace, term }], state);
    return { misfit: { kind: 'pod-anti-affinity', term }, rejects: (host) => hasPodIn(counts, term, host) };
  });
}

function rulesOfOthers(pod: SchedulingPod, state: ClusterState): Rule[] {
  return state.index
    .termsAgainst(pod.labels)
    .filter((held) => matches(held, pod, state))
    .map((held) => {
      const { namespace, term } = held;
      const counts = state.counts.holdersOf(held);
      return {
        misfit: { kind: 'repelled', namespace, term },
        rejects: (host) => hasPodIn(counts, term, host),
      };
    });
}

export const interPodAffinity: Filter = {
  name: 'InterPodAffinity',
  preFilter(pod, state) {
    const rules = [affinityRules, antiAffinityRules, rulesOfOthers].flatMap((rulesOf) => rulesOf(pod, state));
    if (rules.length === 0) return undefined;
    return ({ host }) => rules.filter((rule) => rule.rejects(host)).map(({ misfit }) => misfit);
  },
  unchecked({ labels, demands: { podAffinity = [], podAntiAffinity = [] } }, state) {
    if (state.namespaceLabels) return undefined;
    const ofOthers = state.index
      .termsAgainst(labels)
      .map(({ term }) => term)
      .filter(({ selector }) => selects(selector, labels));
    const terms = [...podAffinity, ...podAntiAffinity, ...ofOthers];
    return terms.every((term) => canJudge(term, state)) ? undefined : 'namespace labels';
  },
};
