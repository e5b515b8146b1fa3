/** kube-scheduler's scores with its default weights, except ImageLocality. 1 stands for 100 of its points. */
import { sumBy } from 'es-toolkit';
import { preferenceFor } from '@/lib/kube/node-terms';
import type { Pod } from '@/lib/kube/pod';
import { tolerates } from '@/lib/kube/tolerations';
import type { ClusterState } from '@/lib/scheduling/cluster-state';
import type { NodeInfo } from '@/lib/scheduling/node-info';
import { affinityScores } from './inter-pod-affinity';
import { spreadScores } from './pod-topology-spread';

const WEIGHTS = { taints: 3, nodeAffinity: 2, spread: 2, podAffinity: 2 };

/** How many PreferNoSchedule taints the pod does not tolerate. Cluster API puts one on each outdated node. */
export function avoidanceOf({ demands: { tolerations = [] } }: Pod, { host }: NodeInfo): number {
  return sumBy(host.taints, (taint) =>
    Number(taint.effect === 'PreferNoSchedule' && !tolerations.some((each) => tolerates(each, taint))),
  );
}

/** LeastAllocated and BalancedAllocation. */
function roomScore({ demands: { requests } }: Pod, node: NodeInfo): number {
  const used = (name: string): number =>
    ((node.load().requested[name] ?? 0) + (requests[name] ?? 0)) / (node.host.allocatable[name] || 1);
  const [cpu, memory] = [used('cpu'), used('memory')];
  return 2 - (cpu + memory) / 2 - Math.abs(cpu - memory) / 2;
}

/** One for each of the nodes, which all fit. Some scores are relative to the best of them. */
export function scoresOf(pod: Pod, nodes: NodeInfo[], state: ClusterState): number[] {
  const { preferences = [] } = pod.demands;
  const relative = (measure: (node: NodeInfo) => number): number[] => {
    const values = nodes.map(measure);
    const most = Math.max(...values) || 1;
    return values.map((value) => value / most);
  };
  const avoidance = relative((node) => avoidanceOf(pod, node));
  const preference = relative(({ host }) => preferenceFor(preferences, host));
  const spread = spreadScores(pod, nodes, state);
  const affinity = affinityScores(pod, nodes, state);
  return nodes.map(
    (node, index) =>
      roomScore(pod, node) +
      WEIGHTS.nodeAffinity * (preference[index] ?? 0) -
      WEIGHTS.taints * (avoidance[index] ?? 0) +
      WEIGHTS.spread * (spread[index] ?? 0) +
      WEIGHTS.podAffinity * (affinity[index] ?? 0),
  );
}
