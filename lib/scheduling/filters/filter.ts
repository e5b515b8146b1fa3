import type { Unchecked } from '@/lib/kube/demands';
import type { ClusterState } from '@/lib/scheduling/cluster-state';
import type { Misfit } from '@/lib/scheduling/fit';
import type { NodeInfo } from '@/lib/scheduling/node-info';
import type { SchedulingPod } from '@/lib/scheduling/pod';

/** What keeps one pod off a node. It holds until the state changes. */
export type NodeFilter = (node: NodeInfo) => readonly Misfit[];

/** One of kube-scheduler's filter plugins, under its name there. */
export interface Filter {
  name: string;
  /** It reads only the node itself, and of the pod only its node selector, node affinity and tolerations. */
  isStatic?: true;
  /** Works out once what holds for all nodes. `undefined` means that no node needs to be asked. */
  preFilter(pod: SchedulingPod, state: ClusterState): NodeFilter | undefined;
  /** What it could not judge for this pod, and lets pass. */
  unchecked?(pod: SchedulingPod, state: ClusterState): Unchecked | undefined;
}
