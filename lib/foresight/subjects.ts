import { uniqBy } from 'es-toolkit';
import type { Pod } from '@/lib/kube/pod';
import { subjectFor, type Subject } from '@/lib/plan/subject';
import type { WorkloadView } from './workload-view';

/** A Deployment, a StatefulSet and a budget may all have the same name, so the kind is a part of it. */
export function subjectKey({ kind, namespace = '', name }: Subject): string {
  return `${kind}/${namespace}/${name}`;
}

export function uniqueSubjects(subjects: Subject[]): Subject[] {
  return uniqBy(subjects, subjectKey);
}

export function workloadOf(view: Pick<WorkloadView, 'parentOf'>, pod: Pod): Subject {
  const { kind = 'Pod', name = pod.name } = view.parentOf(pod) ?? {};
  return subjectFor(kind, { namespace: pod.namespace, name });
}
