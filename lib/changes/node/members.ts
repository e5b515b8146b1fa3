/** The machines of groups that an action would take away. */
import type { Group } from '@/lib/capi/group';
import type { Plan } from '@/lib/changes/plan';
import { groupBy } from '@/lib/collections';
import { skip, type MachineTarget, type Target } from './target';

export type Member = MachineTarget & { group: Group };

/** The targets whose machine a group can let go. Those on their way out get a note, and the rest a refusal. */
export function removableMembers(plan: Plan, targets: Target[]): Member[] {
  const refuse = (message: string): [] => {
    plan.blockers.push({ kind: 'not-possible', message });
    return [];
  };
  const members = targets.flatMap((target): Member[] => {
    const { name, machine, group } = target;
    if (group?.role === 'pool')
      return refuse(`${name} belongs to the MachinePool ${group.name}, whose provider chooses its machines.`);
    if (!machine || machine.deletedAt) {
      skip(plan, target, machine ? 'it is being deleted already' : 'it has no Machine');
      return [];
    }
    if (!group)
      return refuse(`The Machine of ${name} belongs to no group. Delete it under Custom Resources.`);
    return [{ ...target, machine, group }];
  });
  // A node and its machine may both have been named.
  return [...new Map(members.map((member) => [member.machine.uid, member])).values()];
}

export function byGroup(members: Member[]): [Group, Member[]][] {
  return [...groupBy(members, ({ group }) => group)];
}
