/**
 * Marks the machines, then lowers the count, and leaves the deletion to their owner. Deleting them here could let
 * a replacement start before the lower count arrives, and the owner would then choose among all machines.
 */
import { ANNOTATION } from '@/lib/capi/api';
import { standingMachines, type Group } from '@/lib/capi/group';
import { readSettings } from '@/lib/capi/settings';
import { isShrinkUnderWay, whyShrinkIsUnsafe } from '@/lib/capi/shrink';
import { SETTING_LABELS } from '@/lib/changes/group/describe';
import { editGroup, isHomeOf, traitsOf, type PlanInput } from '@/lib/changes/group/edit';
import { subjectOf, type Plan } from '@/lib/changes/plan';
import { Draft } from '@/lib/kube/draft';
import type { KubeObject } from '@/lib/kube/object';
import { nameList } from '@/lib/text';
import { quorumBlockers } from './quorum';
import { byGroup, removableMembers, type Member } from './members';
import { annotationPath, editing, planFor, type Target } from './target';

interface ShrinkInput extends PlanInput {
  machineSets: KubeObject[];
}

/** Cluster API caches Machines apart from their owners. One that sees the count before the mark takes another machine. */
const MARK_SECONDS = 3;

const machineNames = (members: Member[]): string[] => members.map(({ machine }) => machine.name);

function shrinkGroup(plan: Plan, draft: Draft, group: Group, own: Member[], input: ShrinkInput): void {
  const { snapshot, machineSets } = input;
  const scope = { group, objects: snapshot.objects };
  const machines = standingMachines(group, snapshot.machines);
  const before = readSettings(scope);
  const replicas = machines.length - own.length;
  const shrink = { ...scope, machines, machineSets, chosen: machineNames(own) };
  if (isShrinkUnderWay(shrink)) return;

  const reason =
    traitsOf(group).hostsEtcd && replicas % 2 === 0
      ? `That would leave ${replicas} members, and etcd needs an odd number. Use Replace instead.`
      : whyShrinkIsUnsafe(shrink);
  if (reason) {
    const message = `${group.name} cannot shrink by just ${nameList(own.map(({ name }) => name))}. ${reason}`;
    plan.blockers.push({ kind: 'not-guaranteed', message });
    return;
  }
  editGroup(plan, { draft, id: group, before, after: { ...before, replicas } }, input);
  plan.fields.push({
    label: `${SETTING_LABELS.replicas} for ${group.name}`,
    before: String(machines.length),
    after: String(replicas),
  });
  if (group.role === 'control-plane') plan.confirmName = group.name;
}

export function planRemoveAndShrink(targets: Target[], input: ShrinkInput): Plan {
  const plan = planFor(targets, 'Remove', 'Removing');
  const members = removableMembers(plan, targets);
  plan.fields = members.map(({ name, machine }) => ({
    label: name,
    before: `Machine ${machine.name}`,
    after: 'deleted, and not replaced',
  }));
  plan.blockers.push(...quorumBlockers(input.snapshot, machineNames(members)));
  if (plan.blockers.length > 0) return plan;

  const draft = new Draft(input.snapshot.objects);
  for (const [group, own] of byGroup(members)) shrinkGroup(plan, draft, group, own, input);
  if (plan.blockers.length > 0) return plan;

  plan.writes = draft.revisions.flatMap((count) => [
    ...members
      .filter(({ group, machine }) => isHomeOf(group)(subjectOf(count)) && !machine.markedForDeletion)
      .flatMap(({ machine }) =>
        editing('management', machine.object, [[annotationPath(ANNOTATION.deleteMachine), 'yes']]),
      ),
    { ...count, on: 'management' as const, commits: true, delaySeconds: MARK_SECONDS },
  ]);
  if (members.some(({ machine }) => machine.infrastructure?.kind === 'ShturvalMachine'))
    plan.notes.push({
      kind: 'host-released',
      message: 'The Shturval host is released, and is then free for any group.',
    });
  return plan;
}
