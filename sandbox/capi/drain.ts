import { grouped } from '@/sandbox/capi/messages';
import { ApiError } from '@/sandbox/kube/client';
import { conditionOf } from '@/sandbox/kube/conditions';
import { hasFinished, MIRROR_POD, type Node, type Pod } from '@/sandbox/kube/core';
import { controllerOf, hasAnnotation, isDeleting, keyOf, labelOf } from '@/sandbox/kube/object';
import type { Store } from '@/sandbox/kube/store';

const DRAIN_LABEL = 'cluster.x-k8s.io/drain';
const TERMINATING = 'deletionTimestamp set, but still not removed from the Node';

const staysBehind = (pod: Pod): boolean =>
  controllerOf(pod)?.kind === 'DaemonSet' ||
  hasAnnotation(pod, MIRROR_POD) ||
  labelOf(pod, DRAIN_LABEL) === 'skip';

export const isUnreachable = (node: Node): boolean => conditionOf(node, 'Ready')?.status === 'Unknown';

/** One round of a drain. Answers with a line for the pods that hold it up, which is empty when it is done. */
export async function drain(workload: Store, node: Node): Promise<string> {
  await workload.update(node, ({ spec }) => (spec.unschedulable = true));
  const pods = workload.list<Pod>('Pod').filter((pod) => pod.spec.nodeName === node.metadata.name);
  const holding = [];
  for (const pod of pods) {
    // Without a kubelet, a deleted pod never goes.
    if (staysBehind(pod) || (isUnreachable(node) && isDeleting(pod))) continue;
    const message = await remove(workload, pod);
    if (message) holding.push({ name: keyOf(pod), message });
  }
  return grouped('Pod', holding);
}

async function remove(workload: Store, pod: Pod): Promise<string | undefined> {
  if (labelOf(pod, DRAIN_LABEL) === 'wait-completed')
    return hasFinished(pod) ? undefined : 'waiting for completion';
  if (isDeleting(pod)) return TERMINATING;
  const { name, namespace } = pod.metadata;
  const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name, namespace } };
  try {
    await workload.client.request('POST', `/api/v1/namespaces/${namespace}/pods/${name}/eviction`, eviction);
    return TERMINATING;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (error.code === 404) return undefined;
    if (error.code !== 429) return `failed to evict Pod, ${error.message}`;
    const causes = error.status.details?.causes?.map(({ message }) => message) ?? [];
    return [error.message.replace(/^Cannot/, 'cannot'), ...causes].join(' ');
  }
}
