/** What the planners of all actions on one group share. */
import { findObject } from '@/lib/capi/api';
import { bootstrapRefOf, findGroup, infrastructureRefOf, type GroupId } from '@/lib/capi/group';
import { editorFor } from '@/lib/capi/settings';
import type { Editor, Scope } from '@/lib/capi/settings/setting';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { groupGone } from '@/lib/changes/group/configure';
import type { Finding, Plan } from '@/lib/changes/plan';
import { Draft } from '@/lib/kube/draft';
import { rolloutObstacles, type RolloutAction } from './obstacles';

/** An editor on a new draft, whose refusals become the plan's blockers. */
export function draftEditor(snapshot: ClusterSnapshot, id: GroupId, plan?: Plan): Editor {
  const refuse = (_field: string, message: string): void =>
    void plan?.blockers.push({ kind: 'not-possible', message });
  // These changes create nothing, so they need no ID to name it by.
  return editorFor({ draft: new Draft(snapshot.objects), snapshot, changeId: '', refuse }, id, 'rollout');
}

/** The group to act on, or `undefined` after adding to the plan why the action is not possible. */
export function beginAction(
  plan: Plan,
  change: { type: RolloutAction; group: GroupId },
  { ref, objects, machines }: ClusterSnapshot,
): Scope | undefined {
  const group = findGroup(groupsIn(ref, objects), change.group);
  const obstacle = group && rolloutObstacles({ group, objects }, machines)[change.type];
  if (!group) plan.blockers.push(groupGone(change.group));
  if (obstacle) plan.blockers.push({ kind: 'not-possible', message: `${change.group.name}: ${obstacle}` });
  return group && !obstacle ? { group, objects } : undefined;
}

/** Machines must not be sent away while their replacements cannot be made. */
export function missingTemplateBlockers(
  { group }: Scope,
  { objects, unreadable }: ClusterSnapshot,
): Finding[] {
  return [infrastructureRefOf(group), bootstrapRefOf(group)].flatMap((ref) =>
    ref && !findObject(objects, ref) && !unreadable[ref.kind]
      ? {
          kind: 'template-gone',
          message: `The ${ref.kind} ${ref.name} does not exist, so no new machine could be made. Create it first.`,
        }
      : [],
  );
}
