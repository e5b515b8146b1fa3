/** Why the scheduler finds no node for a pod. */
import type { Kinded } from '@/lib/base/kinded';
import type { Group } from '@/lib/capi/group';
import type { Pod } from '@/lib/kube/pod';
import { backoffOf, headroomOf } from './autoscaler';
import { candidateOf, fitIn, schedulerOf } from './group-fit';
import type { DiagnosisInput } from './input';
import type { GroupGrowth, PendingKinds } from './kinds';
import { agreesWithScheduler } from './scheduler-message';
import { goneVolumesOf } from './volumes';

function growthOf(group: Group, input: DiagnosisInput): GroupGrowth {
  const headroom = headroomOf(group);
  if (headroom === undefined) return 'manual';
  if (backoffOf(group, input)) return 'backing-off';
  return headroom > 0 ? 'autoscaled' : 'at-maximum';
}

/** Where the model finds a node, or other reasons than the scheduler gives, the scheduler is right. */
export function whyPending(pod: Pod, input: DiagnosisInput): Kinded<PendingKinds> | undefined {
  const volumes = goneVolumesOf(pod, input);
  if (volumes.length > 0)
    return { kind: 'unschedulable/volume-lost', params: { volumes, owner: pod.owner?.kind } };

  const { schedulerMessage: message } = pod;
  const verdict = input.nodes && input.podsOn && schedulerOf(input).verdict(pod);
  if (verdict?.kind === 'no-fit') {
    const { reason, misfits } = verdict;
    if (!message || misfits.size === 0 || agreesWithScheduler(message, [...misfits.values()].flat())) {
      const groups = input.groups
        .filter((group) => fitIn(candidateOf(group, input), pod).room === 'new-node')
        .map((group) => ({ name: group.name, growth: growthOf(group, input) }));
      return { kind: 'unschedulable', params: { reason, groups } };
    }
  }
  if (message) return { kind: 'unschedulable/scheduler-message', params: { message } };
  return verdict && { kind: 'unknown/pending-pod', params: { unchecked: verdict.unchecked } };
}
