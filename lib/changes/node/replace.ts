import { pauseOf, type Group } from '@/lib/capi/group';
import { desiredOf } from '@/lib/capi/settings/scaling';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import type { Plan } from '@/lib/changes/plan';
import { quorumBlockers } from './quorum';
import { deleting, planFor, skip, type MachineTarget, type Target } from './target';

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
  const groups = [...new Set(members.map(({ group }) => group))];
  return groups.map((group) => [group, members.filter((member) => member.group === group)]);
}

export function planReplace(targets: Target[], snapshot: ClusterSnapshot): Plan {
  const plan = planFor(targets, 'Replace', 'Replacing');
  const members = removableMembers(plan, targets);
  plan.blockers.push(
    ...quorumBlockers(
      snapshot,
      members.map(({ machine }) => machine.name),
    ),
  );
  for (const [group, own] of byGroup(members)) {
    const pause = pauseOf(group);
    if (pause === 'cluster' || pause === 'group') {
      const message = `The ${pause} is paused, so ${group.name} gets no new machine until it is resumed.`;
      plan.warnings.push({ kind: 'paused', message });
    }
    if (own.length >= (desiredOf(group) ?? Infinity)) {
      const message = `The old machines go first, so ${group.name} will have no node until a new one has joined.`;
      plan.warnings.push({ kind: 'whole-group', message });
    }
  }
  plan.fields = members.map(({ name, machine, group }) => ({
    label: name,
    before: `Machine ${machine.name}`,
    after: `deleted; ${group.name} builds a new one`,
  }));
  if (plan.blockers.length === 0)
    plan.writes = members.map(({ machine }) => deleting('management', machine.object));
  return plan;
}
