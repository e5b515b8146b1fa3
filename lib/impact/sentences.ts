import type { Hold } from '@/lib/capi/pause';
import { capitalise, count, nameList } from '@/lib/text';
import type { GroupEffect } from './machines';

export const NO_MACHINE_MOVES = 'No machine is added, removed or replaced.';

export const HOLDS: Record<Hold, string> = {
  cluster: 'The cluster is frozen, so nothing happens until the freeze is lifted.',
  topology:
    'The Cluster has the paused annotation, so its topology is not acted on until the group is resumed.',
  group: 'The group is paused, so nothing happens until it is resumed.',
  rollout: 'Rollouts of this group are paused, so nothing is replaced until they are resumed.',
  'before-rollout':
    'A paused rollout has yet to begin. Until it is resumed nothing is replaced, and Cluster API 1.13 neither scales the group nor changes it in place.',
};

type Counts = Pick<GroupEffect, 'added' | 'removed' | 'replaced' | 'pace'>;

/** "Replaces 6 machines, 1 at a time." */
export function describeMoves({ added, removed, replaced, pace }: Counts): string | undefined {
  const moves = [
    added > 0 && `adds ${count(added, 'machine')}`,
    removed > 0 && `removes ${count(removed, 'machine')}`,
    replaced > 0 && `replaces ${count(replaced, 'machine')}${pace ? `, ${pace.atOnce} at a time` : ''}`,
  ].filter((move) => move !== false);
  return moves.length > 0 ? `${capitalise(nameList(moves))}.` : undefined;
}

export function describePace({ pace }: GroupEffect): string | undefined {
  return pace && `Never fewer than ${pace.fewestAvailable} available, at most ${pace.mostExisting}.`;
}

export function describeOutdated({ outdated }: GroupEffect): string {
  return `Leaves ${count(outdated, 'machine')} outdated: under OnDelete, nothing is replaced until you delete a machine.`;
}

export function describeGoing({ going, certain, removed, replaced }: GroupEffect): string | undefined {
  const names = nameList(
    going.map(({ name }) => name),
    going.length,
  );
  if (!names) return undefined;
  return certain
    ? `Drained and destroyed: ${names}.`
    : `Cluster API chooses ${removed + replaced} of ${names}.`;
}

export function describeEffect(effect: GroupEffect): string {
  return [describeMoves(effect), describePace(effect)].filter(Boolean).join(' ');
}
