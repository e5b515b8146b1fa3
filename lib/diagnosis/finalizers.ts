import type { ObjectRef } from '@/lib/kube/object';
import type { Pod } from '@/lib/kube/pod';
import type { Evidence, EvidenceDetail } from './evidence';

type PodName = Pick<Pod, 'namespace' | 'name'>;

export function podRef({ namespace, name }: PodName): ObjectRef {
  return { group: '', kind: 'Pod', namespace, name };
}

/** Until its grace period ends, it is the pod's containers that keep it. */
export function heldFinalizers({ deletion }: Pod, now: number): string[] {
  return deletion && Date.parse(deletion.dueAt) <= now ? deletion.finalizers : [];
}

export function finalizerEvidence(pod: PodName, finalizers: string[]): Evidence[] {
  const details: EvidenceDetail[] = [{ kind: 'field', path: 'metadata.finalizers', value: finalizers }];
  return finalizers.length > 0 ? [{ on: 'workload', object: podRef(pod), details }] : [];
}
