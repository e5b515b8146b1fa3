/** Why the autoscaler adds no node to a group. */
import { ANNOTATION } from '@/lib/capi/api';
import type { Group } from '@/lib/capi/group';
import { autoscalingOf, desiredOf } from '@/lib/capi/settings/scaling';
import { groupBy } from '@/lib/base/collections';
import { refOf } from '@/lib/kube/object';
import { awaitsNode, type Pod } from '@/lib/kube/pod';
import type { Subject } from '@/lib/plan/subject';
import { nodeGroupId, type Backoff } from './autoscaler-status';
import { NORMAL_WAIT_MS, type DraftDiagnosis } from './diagnosis';
import type { Evidence, EvidenceDetail } from './evidence';
import type { DiagnosisInput } from './input';
import { podRef } from './finalizers';
import { candidateOf, fitIn } from './group-fit';

const NAMED_PODS = 3;

export function backoffOf(group: Group, { backoffs }: DiagnosisInput): Backoff | undefined {
  return backoffs.find((backoff) => backoff.group === nodeGroupId(group));
}

/** `undefined` for a group that the autoscaler does not own. */
export function headroomOf(group: Group): number | undefined {
  const [max, desired] = [autoscalingOf(group)?.max, desiredOf(group)];
  return max && desired !== null ? max - desired : undefined;
}

function backingOff(subjects: Subject[], { group, since, error, on, configMap }: Backoff): DraftDiagnosis {
  const details: EvidenceDetail[] = [{ kind: 'scale-up-backoff', nodeGroup: group }];
  if (error) details.push({ kind: 'message', text: error });
  return {
    kind: 'autoscaler-backoff',
    subjects,
    params: { error },
    since,
    severity: 'warning',
    blocks: false,
    evidence: [{ on, object: configMap, details }],
  };
}

/** The waiting pods that one more node of this group would take, and that no other group can grow for. */
function podsThatNeed(group: Group, input: DiagnosisInput): Pod[] {
  const waiting = input.podsOn?.('').filter(awaitsNode) ?? [];
  if (!input.nodes || waiting.length === 0) return [];
  const own = candidateOf(group, input);
  const others = input.groups
    .filter((other) => (headroomOf(other) ?? 0) > 0 && !backoffOf(other, input))
    .map((other) => candidateOf(other, input));
  const needs = (pod: Pod): boolean =>
    fitIn(own, pod).room === 'new-node' && !others.some((other) => fitIn(other, pod).fits);
  // The pods of one controller ask alike, and there may be thousands.
  const siblings = groupBy(waiting, ({ owner, uid }) => owner?.uid ?? uid);
  return [...siblings.values()].filter(([first]) => first && needs(first)).flat();
}

function atMaximum(subjects: Subject[], group: Group, input: DiagnosisInput): DraftDiagnosis | undefined {
  const { object } = group;
  const pods = podsThatNeed(group, input).sort((a, b) =>
    (a.createdAt ?? '').localeCompare(b.createdAt ?? ''),
  );
  if (!object || pods.length === 0) return undefined;
  const max = autoscalingOf(group)?.max ?? 0;
  const details: EvidenceDetail[] = [
    { kind: 'annotation', key: ANNOTATION.autoscalerMax, value: max },
    { kind: 'field', path: 'spec.replicas', value: desiredOf(group) },
  ];
  return {
    kind: 'autoscaler-maximum',
    subjects,
    params: { max, waitingPods: pods.length },
    since: pods[0]?.createdAt,
    reportAfterMs: NORMAL_WAIT_MS.controller,
    severity: 'warning',
    blocks: false,
    evidence: [
      { on: 'management', object: refOf(object), details },
      ...pods.slice(0, NAMED_PODS).map((pod): Evidence => ({
        on: 'workload',
        object: podRef(pod),
        details: [{ kind: 'needs-new-node' }],
      })),
    ],
  };
}

/** While nodes are still on their way, it is they that the pods wait for. */
export function diagnoseAutoscaler(
  subjects: Subject[],
  group: Group,
  input: DiagnosisInput,
  growing: boolean,
): DraftDiagnosis | undefined {
  const headroom = headroomOf(group);
  if (headroom === undefined) return undefined;
  const backoff = backoffOf(group, input);
  if (backoff) return backingOff(subjects, backoff);
  return headroom <= 0 && !growing ? atMaximum(subjects, group, input) : undefined;
}
