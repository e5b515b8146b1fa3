/** What the planners of all actions on one group share. */
import { findObject } from '@/lib/capi/api';
import { bootstrapRefOf, findGroup, infrastructureRefOf, type GroupId } from '@/lib/capi/group';
import { editorFor, type EditorContext } from '@/lib/capi/settings';
import type { Editor, Scope } from '@/lib/capi/settings/setting';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { groupGone, groupSubject, obstacleBlocker } from '@/lib/features/groups/findings';
import { blocker, type Finding } from '@/lib/plan/finding';
import type { Plan } from '@/lib/plan/plan';
import { action, propose, type Proposal } from '@/lib/plan/proposal';
import { subjectFor } from '@/lib/plan/subject';
import { Draft } from '@/lib/kube/draft';
import { rolloutObstacles, type RolloutAction } from './obstacles';

/** An editor on a new draft, whose refusals become the plan's blockers. */
export function draftEditor(snapshot: ClusterSnapshot, id: GroupId, plan?: Plan): Editor {
  const refuse: EditorContext['refuse'] = (_field, obstacle) =>
    plan?.findings.push(obstacleBlocker(id, obstacle));
  // These changes create nothing, so they need no ID to name it by.
  return editorFor({ draft: new Draft(snapshot.objects), snapshot, changeId: '', refuse }, id, 'rollout');
}

/** An empty proposal and the group to act on. Without a `scope`, the proposal says why the action is not possible. */
export function beginAction(
  change: { type: RolloutAction; group: GroupId },
  { ref, objects, machines, schemas }: ClusterSnapshot,
): { proposal: Proposal; scope?: Scope } {
  const group = findGroup(groupsIn(ref, objects), change.group);
  const asked = action(change.type, [groupSubject(group ?? change.group)], {});
  if (!group) return { proposal: propose(asked, [groupGone(change.group)]) };
  const scope = { group, objects };
  const obstacle = rolloutObstacles(scope, machines, schemas[group.kind])[change.type];
  if (obstacle)
    return { proposal: propose(asked, [blocker('not-possible/rollout', asked.subjects, { obstacle })]) };
  return { proposal: propose(asked), scope };
}

/** Machines must not be sent away while their replacements cannot be made. */
export function missingTemplateBlockers(
  { group }: Scope,
  { objects, unreadable }: ClusterSnapshot,
): Finding[] {
  return [infrastructureRefOf(group), bootstrapRefOf(group)].flatMap((ref) =>
    ref && !findObject(objects, ref) && !unreadable[ref.kind]
      ? blocker('template-gone/new-machines', [subjectFor(ref.kind, ref)], {})
      : [],
  );
}
