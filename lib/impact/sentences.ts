import { capitalise, count, nameList } from '@/lib/text';
import type { GroupEffect } from './machines';

export const IN_PLACE = 'Changes in place. No machine is added, removed or replaced.';

const HOLDS = {
  cluster: 'The cluster is paused, so nothing happens until it is resumed.',
  group: 'The group is paused, so nothing happens until it is resumed.',
  rollout: 'Rollouts of this group are paused, so nothing is replaced until they are resumed.',
};

/** "Replaces 6 machines, 1 at a time. Never fewer than 6 available, at most 7." */
export function describeEffect({ added, removed, replaced, outdated, pace, heldBy }: GroupEffect): string {
  const moves = [
    added > 0 && `adds ${count(added, 'machine')}`,
    removed > 0 && `removes ${count(removed, 'machine')}`,
    replaced > 0 && `replaces ${count(replaced, 'machine')}${pace ? `, ${pace.atOnce} at a time` : ''}`,
  ].filter((move) => move !== false);
  return [
    moves.length > 0 && `${capitalise(nameList(moves))}.`,
    pace && `Never fewer than ${pace.fewestAvailable} available, at most ${pace.mostExisting}.`,
    outdated > 0 &&
      `Leaves ${count(outdated, 'machine')} outdated: under OnDelete, nothing is replaced until you delete a machine.`,
    heldBy && HOLDS[heldBy],
  ]
    .filter(Boolean)
    .join(' ');
}

export function describeGoing({ going, certain, removed }: GroupEffect): string | undefined {
  const names = nameList(
    going.map(({ name }) => name),
    50,
  );
  if (!names) return undefined;
  return certain ? `Drained and destroyed: ${names}.` : `Cluster API chooses ${removed} of ${names}.`;
}

export function losesMachines({ removed, replaced }: GroupEffect): boolean {
  return removed + replaced > 0;
}
