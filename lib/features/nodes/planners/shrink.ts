/**
 * Marks the machines, then lowers the count, and leaves the deletion to their owner. Deleting them here could let
 * a replacement start before the lower count arrives, and the owner would then choose among all machines.
 */
import { dequal as equal } from 'dequal';
import { standingMachines, type Group } from '@/lib/capi/group';
import { readSettings } from '@/lib/capi/settings';
import { desiredOf } from '@/lib/capi/settings/scaling';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { SETTING_LABELS } from '@/lib/features/groups/describe';
import { editGroup, isHomeOf, traitsOf, type PlanInput } from '@/lib/features/groups/edit';
import { Draft } from '@/lib/kube/draft';
import type { KubeObject } from '@/lib/kube/object';
import { typedNameConsent } from '@/lib/plan/consent';
import { wasPremise } from '@/lib/plan/digest';
import { blocker, note } from '@/lib/plan/finding';
import { isBlocked, type Plan } from '@/lib/plan/plan';
import type { Proposal } from '@/lib/plan/proposal';
import { groupSubject } from '@/lib/features/groups/findings';
import { targetOf, type Write } from '@/lib/plan/write';
import { removedMachineRow } from '@/lib/features/nodes/describe';
import type { ShrinkObstacle } from '@/lib/features/nodes/kinds';
import { quorumBlockers } from '@/lib/features/nodes/quorum';
import { markAcknowledgement, markWrites } from './deletion-mark';
import { byGroup, machineNames, removableMachines, type RemovableMachine } from './removable-machines';
import { nodeSubjects, proposeFor, type SelectedNode } from './selection';
import { isShrinkUnderWay, shrinkObstacle } from './shrink-safety';

interface ShrinkInput extends PlanInput {
  machineSets: KubeObject[];
}

const countOf = (group: Group): unknown => ['count', group.kind, group.name, desiredOf(group)];

/** Whether a group that was to shrink still has its count, because something else has taken the machine since. */
export function leavesReviewedCount(
  { premises = [] }: Plan,
  snapshot: ClusterSnapshot,
  reviewed: string,
): boolean {
  return groupsIn(snapshot.ref, snapshot.objects)
    .map(countOf)
    .some((count) => wasPremise(count, reviewed) && !premises.some((premise) => equal(premise, count)));
}

function shrinkGroup(
  { plan, summary }: Proposal,
  draft: Draft,
  group: Group,
  own: RemovableMachine[],
  input: ShrinkInput,
): void {
  const { snapshot, machineSets } = input;
  const scope = { group, objects: snapshot.objects };
  const machines = standingMachines(group, snapshot.machines);
  const before = readSettings(scope);
  const replicas = machines.length - own.length;
  const shrink = { ...scope, machines, machineSets, chosen: machineNames(own) };
  if (isShrinkUnderWay(shrink)) return;

  const obstacle: ShrinkObstacle | undefined =
    traitsOf(group).hostsEtcd && replicas % 2 === 0
      ? { cause: 'even-etcd-members', members: replicas }
      : shrinkObstacle(shrink);
  if (obstacle) {
    plan.findings.push(blocker('not-guaranteed', nodeSubjects(...own), { group: group.name, obstacle }));
    return;
  }
  editGroup(plan, { draft, id: group, before, after: { ...before, replicas } }, input);
  (plan.premises ??= []).push(countOf(group));
  summary.fields.push({
    label: `${SETTING_LABELS.replicas} for ${group.name}`,
    before: String(machines.length),
    after: String(replicas),
  });
  if (group.role === 'control-plane') plan.consents.push(typedNameConsent(groupSubject(group)));
}

export function planRemoveAndShrink(selection: SelectedNode[], input: ShrinkInput): Proposal {
  const proposal = proposeFor('remove-and-shrink', selection);
  const { plan, summary } = proposal;
  const removable = removableMachines(plan, selection);
  summary.fields = removable.map(({ name, machine }) => removedMachineRow(name, machine.name));
  plan.findings.push(...quorumBlockers(input.snapshot, machineNames(removable)));
  if (isBlocked(plan)) return proposal;

  const draft = new Draft(input.snapshot.objects);
  for (const [group, own] of byGroup(removable)) shrinkGroup(proposal, draft, group, own, input);
  if (isBlocked(plan)) return proposal;

  plan.writes = draft.revisions.flatMap((count): Write[] => {
    const own = removable.filter(({ group }) => isHomeOf(group)(targetOf(count)));
    const awaits = own.map(markAcknowledgement);
    return [...own.flatMap(markWrites), { ...count, on: 'management', commits: true, awaits }];
  });
  const onHosts = removable.filter(({ machine }) => machine.infrastructure?.kind === 'ShturvalMachine');
  if (onHosts.length > 0) plan.findings.push(note('host-released', nodeSubjects(...onHosts), {}));
  return proposal;
}
