import { standingMachines, type GroupId } from '@/lib/capi/group';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import { emptyPlan, type Plan } from '@/lib/changes/plan';
import type { KubeObject } from '@/lib/kube/object';
import { count } from '@/lib/text';
import { beginAction, missingTemplateBlockers } from './action';

/** Under OnDelete, deleting a Machine is what replaces it. `machineObjects` are the snapshot's Machines, whole. */
export function planReplaceOutdated(
  change: { type: 'replace-outdated'; group: GroupId },
  snapshot: ClusterSnapshot,
  machineObjects: KubeObject[],
): Plan {
  const { name } = change.group;
  const plan = emptyPlan(
    `Replace the outdated machines of ${name}`,
    `Replacing the outdated machines of ${name}`,
  );
  const scope = beginAction(plan, change, snapshot);
  if (!scope) return plan;
  plan.blockers.push(...missingTemplateBlockers(scope, snapshot));
  if (plan.blockers.length > 0) return plan;

  const standing = standingMachines(scope.group, snapshot.machines);
  const outdated = new Set(standing.filter((machine) => machine.outdated).map(({ uid }) => uid));
  const left = standing.filter(({ uid, ready }) => ready && !outdated.has(uid)).length;
  const subject = count(outdated.size, 'machine');
  plan.writes = machineObjects
    .filter(({ metadata }) => outdated.has(metadata.uid ?? ''))
    .map((before) => ({ on: 'management', before, origins: [], commits: true }));
  plan.warnings.push({
    kind: 'deletes-first',
    message: `OnDelete removes a machine before it makes the new one, so ${name} drops to ${count(left, 'Ready machine')}. For a gradual rollout, switch the strategy to RollingUpdate.`,
  });
  plan.tick = `Drain and delete ${subject}${outdated.size > 1 ? ' at once' : ''}`;
  return plan;
}
