/** Why a pod gets no node, or does not go. */
import { awaitsNode, type Pod } from '@/lib/kube/pod';
import { qualifiedName, subjectFor } from '@/lib/plan/subject';
import { contextWithoutGroup, finishDiagnosis, type Diagnosis, type DraftDiagnosis } from './diagnosis';
import type { Evidence } from './evidence';
import { finalizerEvidence, heldFinalizers, podRef } from './finalizers';
import type { DiagnosisInput } from './input';
import { nodeDown, readyConditionOf } from './node-down';
import { whyPending } from './pending';
import { deletePod } from './remedies';
import { isTiedToNode, withDataAtStake } from './volumes';

function unscheduled(pod: Pod, input: DiagnosisInput): DraftDiagnosis | undefined {
  const cause = whyPending(pod, input);
  const { schedulerMessage: text, createdAt: since } = pod;
  const evidence: Evidence[] = text
    ? [{ on: 'workload', object: podRef(pod), details: [{ kind: 'message', text }] }]
    : [];
  return (
    cause && {
      ...cause,
      subjects: [subjectFor('Pod', pod)],
      severity: 'warning',
      since,
      blocks: false,
      evidence,
    }
  );
}

function onDeadNode(pod: Pod, input: DiagnosisInput): DraftDiagnosis | undefined {
  const node = pod.node ? input.nodes?.named(pod.node) : undefined;
  if (!node || node.ready) return undefined;
  const down = nodeDown(node.name, readyConditionOf(node), node);
  const found = isTiedToNode(pod, input) ? { ...down, remedies: [] } : down;
  return pod.deleting ? { ...found, kind: 'node-down/pod-terminating' } : found;
}

function heldByFinalizers(pod: Pod, { now }: DiagnosisInput): DraftDiagnosis | undefined {
  const finalizers = heldFinalizers(pod, now);
  if (finalizers.length === 0) return undefined;
  return {
    kind: 'finalizer',
    subjects: [subjectFor('Pod', pod)],
    params: { finalizers },
    since: pod.deletion?.dueAt,
    severity: 'warning',
    blocks: false,
    evidence: finalizerEvidence(pod, finalizers),
    remedies: [deletePod(pod, { node: pod.node, removesFinalizers: true })],
  };
}

/** What its containers do wrong is not a matter of nodes, and is left to the pod's own status. */
export function diagnosePod(pod: Pod, input: DiagnosisInput): Diagnosis[] {
  const drafts = awaitsNode(pod)
    ? [unscheduled(pod, input)]
    : [onDeadNode(pod, input), heldByFinalizers(pod, input)];
  const machine = input.machines.find(({ nodeName, deletedAt }) => deletedAt && nodeName === pod.node);
  return drafts.flatMap((draft) =>
    draft
      ? finishDiagnosis(
          withDataAtStake(draft, machine, input),
          qualifiedName(pod),
          contextWithoutGroup(input.now),
        )
      : [],
  );
}
