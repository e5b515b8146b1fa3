import type { ObjectRef } from '@/lib/kube/object';
import type { Pod } from '@/lib/kube/pod';
import type { Evidence } from './diagnosis';

type Named = Pick<Pod, 'namespace' | 'name'>;

export function podRef({ namespace, name }: Named): ObjectRef {
  return { group: '', kind: 'Pod', namespace, name };
}

/** Until its grace period ends, it is the pod's containers that keep it. */
export function heldFinalizers({ deletion }: Pod, now: number): string[] {
  return deletion && Date.parse(deletion.dueAt) <= now ? deletion.finalizers : [];
}

export function finalizerEvidence(pod: Named, finalizers: string[]): Evidence[] {
  const lines = [`metadata.finalizers: ${finalizers.join(', ')}`];
  return finalizers.length > 0 ? [{ on: 'workload', object: podRef(pod), lines }] : [];
}
