import { SIMULATE } from '@/sandbox/annotations';
import { condition, conditionOf, isFalse, isTrue, mergeConditions } from '@/sandbox/kube/conditions';
import { hasPassed, runController, type WakeAt } from '@/sandbox/kube/controller';
import type { Node, Pod } from '@/sandbox/kube/core';
import { recordEvent } from '@/sandbox/kube/events';
import { annotationOf, isDeleting, timestamp } from '@/sandbox/kube/object';
import type { Store } from '@/sandbox/kube/store';
import { canMountVolumes } from '@/sandbox/kubelet/mounts';
import { behaviourOf, startedStatus } from '@/sandbox/kubelet/pod-status';
import { NODE_READY } from '@/sandbox/kubelet/register';

const MOUNT_RETRY_MS = 500;

const FAULTS = [
  condition('Ready', false, 'KubeletNotReady', 'container runtime is down'),
  condition('Ready', undefined, 'NodeStatusUnknown', 'Kubelet stopped posting node status.'),
];

/** Plays the kubelet of every node of one cluster. */
export function runKubelets(workload: Store): void {
  let podsStarted = 0;
  runController<Node>({
    store: workload,
    owns: (kind) => kind === 'Node',
    reconcile: (node) => reportReadiness(workload, node),
  });
  runController<Pod>({
    store: workload,
    owns: (kind) => kind === 'Pod',
    wakesOn: { stores: [workload], kinds: (kind) => kind === 'Node' },
    async reconcile(pod, wakeAt) {
      const node = workload.get<Node>('Node', undefined, pod.spec.nodeName);
      if (!node || conditionOf(node, 'Ready')?.status === 'Unknown') return;
      if (isDeleting(pod)) return stopPod(workload, pod, wakeAt);
      if (behaviourOf(pod) === 'ignore') return;
      if (pod.status?.phase === 'Pending' && !pod.status.containerStatuses) {
        if (!canMountVolumes(workload, pod, node)) return wakeAt(Date.now() + MOUNT_RETRY_MS);
        await workload.updateStatus(pod, startedStatus(pod, node, podsStarted++));
        if (behaviourOf(pod) === 'crash') await reportBackOff(workload, pod);
      } else if (isTrue(node, 'Ready') && isTrue(pod, 'ContainersReady') && isFalse(pod, 'Ready')) {
        // Kubernetes marked the pod unready while its node was.
        const conditions = mergeConditions(pod.status?.conditions, [{ type: 'Ready', status: 'True' }]);
        await workload.updateStatus(pod, { conditions });
      }
    },
  });
}

/** Reports what the annotation asks for. Without it, a status written by hand stands. */
async function reportReadiness(workload: Store, node: Node): Promise<void> {
  const asked = annotationOf(node, SIMULATE.nodeReady);
  const current = conditionOf(node, 'Ready');
  const wanted = [...FAULTS, NODE_READY].find(({ status }) => status === asked);
  if (!wanted || wanted.status === current?.status) return;
  const update = { ...wanted, lastHeartbeatTime: timestamp() };
  await workload.updateStatus(node, { conditions: mergeConditions(node.status?.conditions, [update]) });
}

async function stopPod(workload: Store, pod: Pod, wakeAt: WakeAt): Promise<void> {
  const { deletionTimestamp = '', deletionGracePeriodSeconds: grace = 0 } = pod.metadata;
  if (grace === 0) return;
  const takes = Number(annotationOf(pod, SIMULATE.terminationSeconds)) || 0;
  if (hasPassed(Date.parse(deletionTimestamp) + (takes - grace) * 1000, wakeAt))
    await workload.delete(pod, 0);
}

function reportBackOff(workload: Store, pod: Pod): Promise<void> {
  return recordEvent(workload, pod, {
    type: 'Warning',
    reason: 'BackOff',
    message: `Back-off restarting failed container ${pod.spec.containers[0]?.name} in pod ${pod.metadata.name}`,
    source: { component: 'kubelet', host: pod.spec.nodeName },
    count: 7,
  });
}
