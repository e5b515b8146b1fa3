/** Predictions about groups and their machines. */
import { count, nameList } from '@/lib/base/text';
import type { Hold } from '@/lib/capi/pause';
import { describePreflightFailure } from '@/lib/capi/wording';
import { formatBytes } from '@/lib/kube/quantity';
import type { Subject } from '@/lib/plan/subject';
import { describeSubjects } from '@/lib/plan/wording';
import type { Capacity, ChangeInRollout, PredictionKinds } from '@/lib/foresight/kinds';
import { MOST_NAMES_IN_A_LINE } from '@/lib/foresight/predictions/headline';
import { describeCreationObstacle } from './departures';
import { describeCounts, describePace } from './headline';
import { few, fewSubjects, type PredictionSentences, type WordingTable } from './phrases';

const PAUSES: Record<Hold, string> = {
  cluster: 'The cluster is frozen, so nothing happens until the freeze is lifted.',
  topology:
    'The Cluster has the paused annotation, so its topology is not acted on until the group is resumed.',
  group: 'The group is paused, so nothing happens until it is resumed.',
  rollout: 'Rollouts of this group are paused, so nothing is replaced until they are resumed.',
  'before-rollout':
    'A paused rollout has yet to begin. Until it is resumed nothing is replaced, and Cluster API 1.13 neither scales the group nor changes it in place.',
};

const IN_ROLLOUT: Record<ChangeInRollout, string> = {
  redirects: 'From now on it heads for the configuration that this change gives the group.',
  deletes:
    'A deleted machine does not wait for it. An outdated one may be replaced from the old template first, and then again.',
  scales: 'The count changes without waiting for it.',
  waits: 'A control plane finishes its rollout before it scales.',
};

function hold(groups: Subject[], amongSeveral: boolean, reason: string): PredictionSentences {
  return { message: amongSeveral ? `${fewSubjects(groups)}: ${reason}` : reason };
}

export function describeCapacity({ cpus, memoryBytes }: Capacity): string {
  return `${cpus} vCPU and ${formatBytes(memoryBytes)}`;
}

export const GROUP_PREDICTIONS = {
  paused: (params, groups) => hold(groups, params.amongSeveral, PAUSES[params.hold]),
  preflight: ({ failures, amongSeveral }, groups) =>
    hold(
      groups,
      amongSeveral,
      `A preflight check holds it up: ${nameList(failures.map(describePreflightFailure))}.`,
    ),
  'under-way/deletion': ({ machines, amongSeveral }, groups) =>
    hold(
      groups,
      amongSeveral,
      `Still being deleted, and counted until gone, so new machines may wait: ${few(machines)}.`,
    ),
  'under-way/rollout': ({ outdated, change, amongSeveral }, groups) =>
    hold(
      groups,
      amongSeveral,
      `A rollout is still under way, with ${count(outdated, 'machine')} to go. ${IN_ROLLOUT[change]}`,
    ),
  'no-new-machines': ({ obstacle, amongSeveral }, groups) =>
    hold(
      groups,
      amongSeveral,
      `${obstacle.kind === 'not-starting' ? 'New machines may never start' : 'No new machine can be made'}, because ${describeCreationObstacle(obstacle)}.`,
    ),
  'on-delete': ({ outdated, amongSeveral }, groups) =>
    hold(
      groups,
      amongSeveral,
      `Leaves ${count(outdated, 'machine')} outdated: under OnDelete, nothing is replaced until you delete a machine.`,
    ),
  'in-place-update': ({ updaters, amongSeveral }, groups) =>
    hold(
      groups,
      amongSeveral,
      `In-place updates are offered by ${describeSubjects(updaters)}, so some machines may be updated and kept. This review assumes that all are replaced.`,
    ),
  'machines/going': ({ machines, certain, undrained }) => ({
    message: certain
      ? `${machines.length} machines are ${undrained ? '' : 'drained and '}destroyed.`
      : `Cluster API chooses among ${machines.length} machines.`,
    details: machines,
  }),
  'machines/of-group': ({ machines, certain, ...counts }, groups) => ({
    message: `${fewSubjects(groups)}: ${describeCounts(counts)}${counts.pace ? ` ${describePace(counts.pace)}` : ''}`,
    details: machines.map((name) => (certain ? name : `perhaps ${name}`)),
  }),
  'machines/reboot': ({ nodes, atOnce }, pools) => ({
    message: `${fewSubjects(pools)}, ${atOnce} at a time: ${nameList(nodes, MOST_NAMES_IN_A_LINE)}.`,
    details: nodes.length > MOST_NAMES_IN_A_LINE ? nodes : [],
  }),
  autoscaler({ growth }) {
    const additions = nameList(growth.map(({ group, nodes }) => `${count(nodes, 'node')} to ${group}`));
    return {
      message: `The autoscaler can make room by adding ${additions}. Until then, some pods are Pending.`,
    };
  },
  peak({ peak, today, replaces }) {
    const comparison = today ? `, against ${describeCapacity(today)} today` : '';
    return { message: `Needs ${describeCapacity(peak)}${replaces ? ' at the peak' : ''}${comparison}.` };
  },
} satisfies Partial<WordingTable<PredictionKinds, PredictionSentences>>;
