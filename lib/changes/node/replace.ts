import { pauseOf, STANDSTILLS } from '@/lib/capi/pause';
import { desiredOf } from '@/lib/capi/settings/scaling';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import type { Plan } from '@/lib/changes/plan';
import { missingTemplateBlockers } from '@/lib/changes/rollout/action';
import { byGroup, removableMembers } from './members';
import { quorumBlockers } from './quorum';
import { deleting, planFor, type Target } from './target';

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
    plan.blockers.push(...missingTemplateBlockers({ group, objects: snapshot.objects }, snapshot));
    const pause = pauseOf(group);
    if (pause === 'cluster' || pause === 'group') {
      const message = `The ${STANDSTILLS[pause]}, so ${group.name} gets no new machine for now.`;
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
