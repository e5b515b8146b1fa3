/** Why a pod gets no node, or does not go. */
import { uniq } from 'es-toolkit';
import { nameList, plural } from '@/lib/base/text';
import type { LostVolume } from '@/lib/foresight/volume-loss';
import { nameVolume } from '@/lib/foresight/wording/volumes';
import { qualifiedName } from '@/lib/plan/subject';
import { describeNoFit } from '@/lib/scheduling/reasons';
import type { DiagnosisKinds, GroupGrowth } from '@/lib/diagnosis/kinds';
import { schedulerReasonsIn } from '@/lib/diagnosis/scheduler-message';
import { describeNodeDown } from './machine';
import { CHECK_FINALIZER, nounWithNames, unknownCause, type DiagnosisWording } from './phrases';

const GROWTH_STEPS: Record<GroupGrowth, (group: string) => string> = {
  autoscaled: (group) => `A new node of ${group} would take it, and the autoscaler may add one.`,
  manual: (group) => `Add a node to ${group}.`,
  'backing-off': (group) => `The autoscaler is backing off from ${group}: see why in its row.`,
  'at-maximum': (group) => `The autoscaler is at its maximum for ${group}: raise it.`,
};

/** When the autoscaler may add a node, the operator has nothing to do about the other groups. */
function stepTowardsRoom(groups: DiagnosisKinds['unschedulable']['groups']): string {
  if (groups.length === 0) return 'Change what the pod asks for, or give a group what it needs.';
  const autoscaled = groups.find(({ growth }) => growth === 'autoscaled');
  return (autoscaled ? [autoscaled] : groups).map(({ name, growth }) => GROWTH_STEPS[growth](name)).join(' ');
}

export function describeGoneVolumes(volumes: LostVolume[]): string {
  const nodes = uniq(volumes.flatMap((volume) => volume.nodes));
  const claims = `${plural(volumes.length, 'claim', 'claims')} ${nameList(volumes.map(nameVolume))}`;
  return `The data of the ${claims} was on the ${nounWithNames('node', nodes)}, which no longer ${plural(nodes.length, 'exists', 'exist')}`;
}

export function schedulerSays(message: string): string {
  return `The scheduler says: ${schedulerReasonsIn(message).join(', ').replace(/\.$/, '')}`;
}

function stepAfterLoss({ volumes, owner }: DiagnosisKinds['unschedulable/volume-lost']): string {
  const claims = nounWithNames(
    'claim',
    volumes.map(({ subject }) => qualifiedName(subject)),
  );
  const renewal =
    owner === 'StatefulSet'
      ? `delete the ${claims} and then the pod, so that its StatefulSet makes empty ones`
      : `delete the ${claims} and create an empty one in its place`;
  return `A new node does not help. Unless the old one can come back with its disk, ${renewal}. Then restore the data from another replica or from a backup.`;
}

export const POD_WORDING = {
  'unschedulable/volume-lost': (params) => ({
    summary: `It has lost its volume. ${describeGoneVolumes(params.volumes)}`,
    nextStep: stepAfterLoss(params),
  }),
  'unschedulable/scheduler-message': ({ message }) => ({
    summary: `No node takes it. ${schedulerSays(message)}`,
    nextStep:
      "Remove the cause that the scheduler names. Nodedeck's own check does not find the same, so it has no advice of its own.",
  }),
  unschedulable: ({ reason, groups }) => ({
    summary: `No node takes it: it ${describeNoFit(reason)}`,
    nextStep: stepTowardsRoom(groups),
  }),
  'node-down/pod-terminating': (params) => {
    const { summary, nextStep } = describeNodeDown(params);
    return { summary: `Its end cannot be confirmed. ${summary}`, nextStep };
  },
  finalizer: ({ finalizers }) => ({
    summary: `Its deletion is held by ${nounWithNames('finalizer', finalizers, 5)}`,
    nextStep: CHECK_FINALIZER,
  }),
  'unknown/pending-pod': ({ unchecked }) =>
    unknownCause(
      'It has no node although one has room for it',
      unchecked.length > 0 ? [`Nodedeck does not check ${nameList(unchecked)}, which this pod has.`] : [],
    ),
} satisfies Partial<DiagnosisWording>;
