import { oncePer } from '@/lib/base/collections';
import type { Demands } from '@/lib/kube/demands';
import { labelOf } from '@/lib/kube/object';
import type { SpreadConstraint } from '@/lib/kube/pod-rules';
import { selects } from '@/lib/kube/selector';
import type { Host, Misfit } from '@/lib/scheduling/fit';
import { countPods, spreadDomains } from '@/lib/scheduling/spread-domains';
import type { Counts } from '@/lib/scheduling/topology-counts';
import type { Filter } from './filter';

const domainsOf = oncePer((demands: Demands) => spreadDomains(demands.spread ?? [], demands));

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
