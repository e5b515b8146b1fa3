import { replacementPauseOf } from '@/lib/capi/pause';
import { desiredOf } from '@/lib/capi/settings/scaling';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import { missingTemplateBlockers } from '@/lib/features/rollouts/action';
import { warning } from '@/lib/plan/finding';
import { isBlocked } from '@/lib/plan/plan';
import type { Proposal } from '@/lib/plan/proposal';
import { groupSubject } from '@/lib/features/groups/findings';
import { replacedMachineRow } from '@/lib/features/nodes/describe';
import { quorumBlockers } from '@/lib/features/nodes/quorum';
import { byGroup, machineNames, removableMachines } from './removable-machines';
import { proposeFor, type SelectedNode } from './selection';
import { deleteWrite } from './writes';

export function planReplace(selection: SelectedNode[], snapshot: ClusterSnapshot): Proposal {
  const proposal = proposeFor('replace-machines', selection);
  const { plan, summary } = proposal;
  const removable = removableMachines(plan, selection);
  plan.findings.push(...quorumBlockers(snapshot, machineNames(removable)));
  for (const [group, own] of byGroup(removable)) {
    const subjects = [groupSubject(group)];
    plan.findings.push(...missingTemplateBlockers({ group, objects: snapshot.objects }, snapshot));
    const pause = replacementPauseOf({ group, objects: snapshot.objects });
    if (pause) plan.findings.push(warning('paused/replace-machine', subjects, { pause }));
    if (own.length >= (desiredOf(group) ?? Infinity))
      plan.findings.push(warning('whole-group', subjects, {}));
  }
  summary.fields = removable.map(({ name, machine, group }) =>
    replacedMachineRow(name, machine.name, group.name),
  );
  if (!isBlocked(plan))
    plan.writes = removable.map(({ machine }) => deleteWrite('management', machine.object));
  return proposal;
}
