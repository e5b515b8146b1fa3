/** Most pods need only room. Sharing those out by their requests is many times quicker than asking every filter. */
import { selects } from '@/lib/kube/selector';
import type { Pod } from '@/lib/kube/pod';
import type { ClusterState } from '@/lib/scheduling/cluster-state';
import { resourceMisfits, ruleMisfits, type Host } from '@/lib/scheduling/fit';
import { addToLoad, copyOfLoad } from '@/lib/scheduling/load';
import type { PodIndex } from '@/lib/scheduling/pod-index';

/** Whether a volume, a port or a rule about other pods has a say in its place. Topology spread is left to the caller. */
export function isTied({ claims, demands, labels }: Pod, index: PodIndex): boolean {
  const { hostPorts, podAffinity, podAntiAffinity } = demands;
  return [claims, hostPorts, podAffinity, podAntiAffinity, index.termsAgainst(labels)].some(
    (each) => each?.length,
  );
}

/** A spread over no more pods than its `maxSkew` holds wherever they are. */
export function needsOnlyRoom(pod: Pod, index: PodIndex): boolean {
  const isAlwaysMet = pod.demands.spread?.every(
    ({ selector, maxSkew }) =>
      selector &&
      index.placedFor(selector, pod.namespace).filter((each) => selects(selector, each.pod.labels)).length <=
        maxSkew,
  );
  return (isAlwaysMet ?? true) && !isTied(pod, index);
}

/** Whether the pod could run there if the node were empty. */
export function admits(host: Host, { demands }: Pod): boolean {
  const hasKeys = demands.spread?.every(({ topologyKey }) => Object.hasOwn(host.labels, topologyKey));
  return (hasKeys ?? true) && ruleMisfits(demands, host).length === 0;
}

/** Gives each pod the next node that has room, and returns those for which none has. */
export function shareOut(pods: Pod[], state: ClusterState): Pod[] {
  const nodes = [...state.nodes.values()].map((node) => ({
    host: node.host,
    pods: [...node.pods],
    load: copyOfLoad(node.load()),
  }));
  let turn = 0;
  function place(pod: Pod): boolean {
    for (const end = turn + nodes.length; turn < end;) {
      const node = nodes[turn++ % nodes.length];
      if (!node || resourceMisfits(pod.demands, node.host, node.load).length > 0 || !admits(node.host, pod))
        continue;
      node.pods.push(pod);
      addToLoad(node.load, pod.demands);
      return true;
    }
    return false;
  }
  const unplaced = pods.filter((pod) => !place(pod));
  for (const node of nodes) state.addNode(node.host, node.pods, node.load);
  return unplaced;
}
