import { compact, upperFirst } from 'es-toolkit';
import { count, nameList, plural } from '@/lib/base/text';
import { namesOf } from '@/lib/plan/subject';
import type { ContextKinds, HeadlineKinds, MachineCounts } from '@/lib/foresight/kinds';
import type { Pace } from '@/lib/foresight/machines/machines';
import { describeLoss } from './losses';
import { few, fewSubjects, type WordingTable } from './phrases';

const NO_MACHINES = 'No machine is added, removed or replaced.';

/** "Replaces 6 machines, 1 at a time." */
export function describeCounts(
  { added, removed, replaced, pace, inDoubt }: MachineCounts,
  where = '',
): string {
  const clauses = compact([
    added > 0 && `adds ${count(added, 'machine')}`,
    removed > 0 && `removes ${count(removed, 'machine')}`,
    replaced > 0 &&
      `${inDoubt ? 'may replace' : 'replaces'} ${count(replaced, 'machine')}${pace ? `, ${pace.atOnce} at a time` : ''}`,
  ]);
  return clauses.length > 0 ? `${upperFirst(nameList(clauses))}${where}.` : 'Replaces no machine yet.';
}

export function describePace({ fewestAvailable, mostExisting }: Pace): string {
  return `Never fewer than ${fewestAvailable} available, at most ${mostExisting}.`;
}

export const HEADLINES: WordingTable<HeadlineKinds> = {
  'one-group': (counts) => describeCounts(counts),
  'several-groups': (counts, groups) => describeCounts(counts, ` in ${count(groups.length, 'group')}`),
  reboots: ({ nodes }, pools) => `Drains and reboots ${count(nodes, 'node')} of ${nameList(namesOf(pools))}.`,
  nodes({ drained, removed }) {
    const clauses = compact([
      drained.length > 0 && `drains ${few(drained)}`,
      removed.length > 0 && `gives up ${few(removed)} without a drain`,
    ]);
    return `${upperFirst(nameList(clauses))}.`;
  },
  uncounted: () => 'What this does to machines could not be counted.',
  'patch-fails': () => 'A patch of the ClusterClass fails, so Cluster API cannot carry this out.',
  'other-clusters': (_, clusters) => `Changes the groups of ${fewSubjects(clusters)}.`,
  'no-machines': () => NO_MACHINES,
  'in-place': ({ loss }) => (loss ? `Changes in place, but ${describeLoss(loss)}.` : 'Changes in place.'),
};

export const CONTEXTS: WordingTable<ContextKinds> = {
  pace: describePace,
  'made-already': ({ machines }) =>
    `${machines} of the new machines ${plural(machines, 'has', 'have')} been made already.`,
  going({ machines, certain, leaving, undrained }) {
    const names = nameList(machines, machines.length);
    if (!certain) return `Cluster API chooses ${leaving} of ${names}.`;
    return `${undrained ? 'Destroyed' : 'Drained and destroyed'}: ${names}.`;
  },
  'no-machines': () => NO_MACHINES,
};
