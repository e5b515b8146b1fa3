/** The machines of groups that an action would take away. */
import { uniqBy } from 'es-toolkit';
import { groupBy } from '@/lib/base/collections';
import type { Group } from '@/lib/capi/group';
import { blocker, note } from '@/lib/plan/finding';
import type { Plan } from '@/lib/plan/plan';
import { nodeSubjects, type SelectedNode } from './selection';

export type RemovableMachine = SelectedNode & Required<Pick<SelectedNode, 'machine' | 'group'>>;

/** Those whose machine a group can let go. One that is missing or on its way out gets a note, and the rest a blocker. */
export function removableMachines({ findings }: Plan, selection: SelectedNode[]): RemovableMachine[] {
  const removable: RemovableMachine[] = [];
  for (const selected of selection) {
    const { machine, group } = selected;
    const subjects = nodeSubjects(selected);
    if (group?.role === 'pool')
      findings.push(blocker('not-possible/pool-machine', subjects, { pool: group.name }));
    else if (!machine) findings.push(note('skipped/no-machine', subjects, {}));
    else if (machine.deletedAt) findings.push(note('skipped/machine-deleting', subjects, {}));
    else if (!group) findings.push(blocker('not-possible/machine-without-group', subjects, {}));
    else removable.push({ ...selected, machine, group });
  }
  // A node and its machine may both have been named.
  return uniqBy(removable, ({ machine }) => machine.uid);
}

export function machineNames(removable: RemovableMachine[]): string[] {
  return removable.map(({ machine }) => machine.name);
}

export function byGroup(removable: RemovableMachine[]): [Group, RemovableMachine[]][] {
  return [...groupBy(removable, ({ group }) => group)];
}
