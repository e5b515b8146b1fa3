/** The nodes that come during a simulation. */
import { oncePer } from '@/lib/base/collections';
import { autoscalingOf, desiredOf } from '@/lib/capi/settings/scaling';
import type { Node } from '@/lib/kube/node';
import type { Pod } from '@/lib/kube/pod';
import { topologyKeysOf } from '@/lib/kube/storage';
import type { Subject } from '@/lib/plan/subject';
import { roomMisfits, ruleMisfits, type Host } from '@/lib/scheduling/fit';
import { loadOf } from '@/lib/scheduling/load';
import { subjectOfGroup, type GroupChange } from '@/lib/foresight/group-changes';
import { nodeMaker, type NodeMaker } from '@/lib/foresight/new-node';
import type { DaemonSet, WorkloadView } from '@/lib/foresight/workload-view';

export interface NewNode {
  host: Host;
  /** The static and DaemonSet pods that it starts with. */
  pods: Pod[];
}

export interface NodeTemplate extends Omit<NodeMaker, 'make'> {
  group: Subject;
  newNode(index: number): NewNode;
  /** How many more nodes the autoscaler may add. */
  headroom: number;
}

/** A template only names its priority class. A pod that runs has the number. */
function podOf({ uid, pod }: DaemonSet, view: WorkloadView): Pod {
  const running = view.podsIn(pod.namespace).find(({ owner }) => owner?.uid === uid);
  return { ...pod, demands: { ...pod.demands, priority: running?.demands.priority } };
}

const daemonPodsOf = oncePer((view: WorkloadView) => view.daemonSets.map((each) => podOf(each, view)));

export function groupTemplate(
  change: GroupChange,
  view: WorkloadView,
  nodes: Map<string, Node>,
): NodeTemplate | undefined {
  const { after, machines } = change;
  if (!after) return undefined;
  const { make, ...maker } = nodeMaker(change, after, nodes, topologyKeysOf(view.storage.csiNodes ?? []));
  const sibling = machines.find(({ nodeName }) => nodeName)?.nodeName;
  const staticPods = (sibling ? view.podsOn(sibling) : []).filter(({ mirror }) => mirror);
  const made: NewNode[] = [];
  function newNode(index: number): NewNode {
    const host = make(index);
    const pods = [...staticPods];
    for (const pod of daemonPodsOf(view).filter(({ demands }) => ruleMisfits(demands, host).length === 0)) {
      const load = loadOf(pods.map(({ demands }) => demands));
      if (roomMisfits(pod.demands, host, load).length === 0) pods.push(pod);
    }
    return { host, pods: pods.map((pod) => ({ ...pod, node: host.name })) };
  }
  return {
    ...maker,
    group: subjectOfGroup(change),
    headroom: (autoscalingOf(after.group)?.max ?? 0) - (desiredOf(after.group) ?? 0),
    newNode: (index) => (made[index] ??= newNode(index)),
  };
}
