/** What holds up a group as a whole. A group's notices use some of the same words. */
import { count, nameList, plural } from '@/lib/base/text';
import { ANNOTATION } from '@/lib/capi/api';
import type { RepairSuspension } from '@/lib/capi/health-check';
import { formatAge } from '@/lib/kube/duration';
import { describeSubjects } from '@/lib/plan/wording';
import type { PausedWork } from '@/lib/diagnosis/kinds';
import { isVersionSkew } from '@/lib/diagnosis/preflight';
import { describeReadError, unknownCause, withExcerpt, type DiagnosisWording } from './phrases';

const CHECK_MEANINGS = new Map([
  ['ControlPlaneIsStable', 'the control plane is being created or upgraded'],
  ['KubernetesVersionSkew', "its version is too far from the control plane's"],
  ['KubeadmVersionSkew', "kubeadm joins only nodes of the control plane's minor version"],
  ['ControlPlaneVersionSkew', "it does not have the control plane's version yet"],
]);

function stepPastCheck(check: string): string {
  if (isVersionSkew(check))
    return "Give the group the control plane's version, with the matching image, in Group Configuration.";
  return check === 'ControlPlaneIsStable' || check === 'ControlPlaneVersionSkew'
    ? 'Wait for the control plane. If it does not move, see why in its own row.'
    : 'Remove what the check names. Cluster API then goes on by itself.';
}

function describeWork(work: PausedWork): string {
  switch (work.type) {
    case 'rollout':
      return 'The rollout';
    case 'group-deletion':
      return 'The deletion';
    case 'scaling-up':
      return 'Scaling up';
    case 'scaling-down':
      return 'Scaling down';
    case 'repair':
      return 'Repair';
    case 'machine-creation':
      return `Creation of ${work.name}`;
    case 'machine-deletion':
      return `Deletion of ${work.name}`;
  }
}

/** Without a full stop. */
export function describeSuspension(
  { unhealthy, limit, range }: RepairSuspension,
  names: string[] = [],
): string {
  const cause = unhealthy > limit ? `exceeds the limit of ${limit}` : `is below the range ${range}`;
  const list = names.length > 0 ? `: ${nameList(names, 10)}` : '';
  return `Repair is suspended because ${unhealthy} unhealthy ${cause}${list}`;
}

/** Without a full stop. */
export function describeStall(stalledForMs: number): string {
  return `ProgressDeadlineExceeded: no machine has made progress for ${formatAge(stalledForMs)}`;
}

export const GROUP_WORDING = {
  paused: ({ work, pausedObject, by }) => {
    const marker = by === 'field' ? 'spec.paused' : `the annotation ${ANNOTATION.paused}`;
    return {
      summary: `${describeWork(work)} waits for the pause on ${describeSubjects([pausedObject])} to be lifted`,
      nextStep: `Find out why it was paused: a backup, a migration or a person may rely on it. Then remove ${marker}, and what waits starts at once.`,
    };
  },
  'missing-template': ({ templates, topology }) => {
    const names = nameList(templates.map((template) => describeSubjects([template])));
    return {
      summary: `${names} ${plural(templates.length, 'does', 'do')} not exist, so no machine can be made`,
      nextStep: topology
        ? "Check the Cluster's condition TopologyReconciled: its controller makes this template from the ClusterClass."
        : "Create the template again under that name, or point the group at one that exists, in the group's YAML.",
    };
  },
  'preflight/workers': ({ checks, prevents }) => {
    const [first = ''] = checks;
    const meaning = CHECK_MEANINGS.get(first);
    return {
      summary: `Preflight check ${nameList(checks)} lets no machine be ${prevents === 'adding' ? 'added' : 'repaired'}${meaning ? `: ${meaning}` : ''}`,
      nextStep: stepPastCheck(first),
    };
  },
  'preflight/control-plane': ({ reasons }) => ({
    summary: withExcerpt('A preflight check holds the control plane', reasons.join('; ')),
    nextStep:
      'The control plane changes only while all its members are healthy. Repair the member that is not.',
  }),
  'repair-suspended': ({ unhealthyNames, ...suspension }) => ({
    summary: describeSuspension(suspension, unhealthyNames),
    nextStep:
      'So many failures at once often share a cause, such as a network or a host, that new machines would not cure. Look for it first. Then replace the machines yourself, or raise the limit in Group Configuration.',
  }),
  'autoscaler-maximum': ({ max, waitingPods }) => ({
    summary: `The autoscaler is at its maximum of ${count(max, 'node')}, with ${count(waitingPods, 'pod')} waiting for another`,
    nextStep: 'Raise the maximum in Group Configuration, or make the pods ask for less.',
  }),
  'autoscaler-backoff': ({ error }) => ({
    summary: withExcerpt('The autoscaler is backing off after a failed scale-up', error),
    nextStep:
      'Remove what made the last machine fail. The autoscaler tries again by itself, and other groups meanwhile.',
  }),
  'unknown/stalled': ({ stalledForMs, readErrors }) =>
    unknownCause(describeStall(stalledForMs), readErrors.map(describeReadError)),
} satisfies Partial<DiagnosisWording>;
