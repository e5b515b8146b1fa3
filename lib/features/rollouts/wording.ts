import { count, nameList } from '@/lib/base/text';
import type { TextOf, Wording } from '@/lib/plan/kinds';
import { namesOf, type Subject } from '@/lib/plan/subject';
import { describeSubjects } from '@/lib/plan/wording';
import type { RolloutKinds, RolloutObstacle } from './kinds';
import type { Unfinished } from './unfinished';

const names = (subjects: Subject[]): string => nameList(namesOf(subjects));
const kindOf = (subjects: Subject[]): string => nameList(subjects.map(({ kind }) => kind));

const OBSTACLES: Record<Exclude<RolloutObstacle, 'cannot-restart'>, string> = {
  'not-created': 'Cluster API has not created it yet.',
  deleting: 'It is being deleted.',
  'machine-pool': 'The provider rolls a MachinePool out, not Cluster API.',
  frozen: 'The cluster is frozen. Lift the freeze first.',
  paused: 'It is paused. Resume it first.',
  'already-paused': 'It is paused already.',
  'paused-by-class': 'The ClusterClass pauses it, so only a change to the class can resume it.',
  'not-paused': 'It is not paused.',
  'no-machines': 'It has no machines.',
  'not-on-delete': 'This is only for the strategy OnDelete. Here Cluster API replaces them by itself.',
  'none-outdated': 'No machine is outdated.',
};

export function describeRolloutObstacle(obstacle: RolloutObstacle, groupKind: string): string {
  return obstacle === 'cannot-restart'
    ? `A ${groupKind} has no field that restarts its machines.`
    : OBSTACLES[obstacle];
}

function titled(
  title: string,
  accepted: string,
): (params: unknown, subjects: Subject[]) => TextOf<'actions'> {
  return (_, subjects) => ({
    title: `${title} ${names(subjects)}`,
    accepted: `${accepted} ${names(subjects)}`,
  });
}

export const ROLLOUT_WORDING: Wording<RolloutKinds> = {
  findings: {
    'not-possible/rollout': ({ obstacle }, group) =>
      `${names(group)}: ${describeRolloutObstacle(obstacle, kindOf(group))}`,
    'template-gone/new-machines': (_, template) =>
      `The ${describeSubjects(template)} does not exist, so no new machine could be made. Create it first.`,
    'pauses-everything': (_, group) =>
      `A ${kindOf(group)} has only one pause, which also stops its scaling and the repair of failed machines.`,
    'still-scales': () =>
      'No further machine is replaced until you resume. Scaling goes on, and machines that are starting or being deleted finish.',
    'resumes-cluster': ({ frozen }, group) =>
      `${names(group)} waits because the whole cluster is ${frozen ? 'frozen' : 'paused'}. Resuming ends that for every group.`,
    'unseen-edits': (_, groups) =>
      `Cluster API has not yet seen the latest edits to ${names(groups)}. It acts on them now, which may add, remove or replace machines.`,
    'still-paused': (_, groups) => `Another pause still holds ${names(groups)}.`,
    'freeze/stops-all-work': (_, cluster) =>
      `Cluster API stops all work on ${names(cluster)}: no machine is created, replaced, repaired or deleted, not even for the autoscaler.`,
    'freeze/pods-keep-running': () =>
      'Nodes and pods keep running. A drain by Cluster API stops half-way, with its node cordoned. Edits are saved, and take effect when the freeze is lifted.',
    unfreeze: () => 'Rollouts, scaling and repairs go on from where they stopped.',
    restart: () => 'The new machines are made from the same templates.',
    scheduled: ({ at }) => `This cancels the restart that was set for ${at}.`,
    'deletes-first': ({ readyLeft }, group) =>
      `OnDelete removes a machine before it makes the new one, so ${names(group)} drops to ${count(readyLeft, 'Ready machine')}. For a gradual rollout, switch the strategy to RollingUpdate.`,
  },
  consents: {
    'resume-cluster': (_, cluster) => `Resume all of ${names(cluster)}`,
    'delete-outdated-machines': (_, { length }) =>
      `Drain and delete ${count(length, 'machine')}${length > 1 ? ' at once' : ''}`,
  },
  actions: {
    'pause-rollout': titled('Pause the rollout of', 'Paused the rollout of'),
    'resume-rollout': titled('Resume', 'Resuming'),
    'restart-rollout': titled('Restart the rollout of', 'Restarting the rollout of'),
    'replace-outdated': titled('Replace the outdated machines of', 'Replacing the outdated machines of'),
    'freeze-cluster': titled('Freeze', 'Froze'),
    'unfreeze-cluster': titled('Lift the freeze of', 'Lifted the freeze of'),
  },
};

const UNFINISHED: Record<Unfinished['cause'], string> = {
  deleting: 'is being deleted',
  updating: 'is replacing its machines',
  outdated: 'has outdated machines, which wait to be deleted by hand',
  'scaling-up': 'is scaling up',
  'scaling-down': 'is scaling down',
  unobserved: 'has a change that Cluster API has not taken up yet',
  'not-ready': 'has nodes that are not Ready',
};

export function describeUnfinished({ group, cause, ready, desired }: Unfinished): string {
  return `${group} ${UNFINISHED[cause]}: ${ready} Ready, ${desired} requested.`;
}
