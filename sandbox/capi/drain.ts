import type { Machine } from '@/sandbox/api/types';
import { drainSettingOf, ownSettingOf } from '@/sandbox/capi/drain-rules';
import { grouped, namesOf } from '@/sandbox/capi/messages';
import type { Scope } from '@/sandbox/capi/reconciler';
import { ApiError } from '@/sandbox/kube/client';
import { conditionOf } from '@/sandbox/kube/conditions';
import type { Node, Pod } from '@/sandbox/kube/core';
import { isDeleting, keyOf } from '@/sandbox/kube/object';
import type { Store } from '@/sandbox/kube/store';
import { attachedNameOf, VOLUME, type Volume } from '@/sandbox/storage/volumes';

const TERMINATING = 'deletionTimestamp set, but still not removed from the Node';
const LATER = {
  Drain: 'the following Pods will be evicted',
  WaitCompleted: 'waiting for the following Pods to complete without eviction',
};

export const isUnreachable = (node: Node): boolean => conditionOf(node, 'Ready')?.status === 'Unknown';

const podsOn = (workload: Store, node: Node): Pod[] =>
  workload
    .list<Pod>('Pod')
    .filter((pod) => pod.spec.nodeName === node.metadata.name)
    .sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));

/** One round of a drain. Answers with a line for the pods that hold it up, which is empty when it is done. */
export async function drain(workload: Store, node: Node, settingOf = ownSettingOf): Promise<string> {
  await workload.update(node, ({ spec }) => (spec.unschedulable = true));
  const pods = podsOn(workload, node)
    // Without a kubelet, a deleted pod never goes.
    .filter((pod) => !(isUnreachable(node) && isDeleting(pod)))
    .map((pod) => ({ pod, order: 0, ...(settingOf(pod, workload) ?? { behavior: 'Drain' }) }))
    .filter(({ behavior }) => behavior !== 'Skip');
  const lowest = Math.min(...pods.map(({ order }) => order));
  const now = pods.filter(
    ({ pod, order, behavior }) => order === lowest || (behavior === 'Drain' && isDeleting(pod)),
  );

  const holding = [];
  for (const { pod, behavior } of now) {
    // Only the end of the Pod object ends this wait, whatever its phase.
    const message = behavior === 'WaitCompleted' ? 'waiting for completion' : await evict(workload, pod);
    if (message) holding.push({ name: keyOf(pod), message });
  }
  const later = Object.entries(LATER).flatMap(([behavior, text]) => {
    const names = pods
      .filter((each) => each.behavior === behavior && !now.includes(each))
      .map(({ pod }) => keyOf(pod));
    return names.length > 0
      ? `After above Pods have been removed from the Node, ${text}: ${namesOf(names)}`
      : [];
  });
  return [grouped('Pod', holding), ...later].filter(Boolean).join('\n');
}

/** A line for the volumes that are still attached, which is empty when only the named claims of skipped pods are. */
export function volumesToDetach(machine: Machine, node: Node, scope: Scope): string {
  const volumes = scope.workload.list<Volume>(VOLUME);
  const staying = podsOn(scope.workload, node)
    .filter((pod) => drainSettingOf(pod, machine, scope)?.behavior === 'Skip')
    .flatMap((pod) =>
      (pod.spec.volumes ?? []).map(
        (volume) => `${pod.metadata.namespace}/${volume.persistentVolumeClaim?.claimName}`,
      ),
    );
  const claims: string[] = [];
  const unknown: string[] = [];
  for (const { name } of node.status?.volumesAttached ?? []) {
    const claimRef = volumes.find((volume) => attachedNameOf(volume) === name)?.spec.claimRef;
    const claim = `${claimRef?.namespace}/${claimRef?.name}`;
    if (!claimRef) unknown.push(name);
    else if (!staying.includes(claim)) claims.push(claim);
  }
  return Object.entries({
    PersistentVolumeClaims: claims,
    'Node with .status.volumesAttached entries not matching a PersistentVolume': unknown,
  })
    .flatMap(([label, names]) => (names.length > 0 ? `* ${label}: ${names.sort().join(', ')}` : []))
    .join('\n');
}

async function evict(workload: Store, pod: Pod): Promise<string | undefined> {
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
