/** The rows of a review's table. */
import type { Pod } from '@/lib/kube/pod';
import { formatTaint, type Taint } from '@/lib/kube/taints';
import type { FieldChange } from '@/lib/plan/proposal';
import { qualifiedName } from '@/lib/plan/subject';
import type { SkippedStep } from './kinds';
import { STEP_NAMES } from './wording';

export function deletedPodRow(pod: Pod): FieldChange {
  return {
    label: `Pod ${qualifiedName(pod)}`,
    before: pod.node ? `on ${pod.node}` : pod.status,
    after: 'deleted',
  };
}

export function removedFinalizersRow(finalizers: string[]): FieldChange {
  return { label: 'Finalizers', before: finalizers.join(', '), after: 'removed' };
}

export function skippedStepRow(machine: string, step: SkippedStep): FieldChange {
  return {
    label: `Deletion of ${machine}`,
    before: `with ${STEP_NAMES[step]}`,
    after: `without ${STEP_NAMES[step]}`,
  };
}

export function addedTaintRow(taint: Taint): FieldChange {
  return { label: 'Taint', before: 'none', after: formatTaint(taint) };
}
