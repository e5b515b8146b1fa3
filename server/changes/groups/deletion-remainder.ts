import { MACHINE_HEALTH_CHECK } from '@/lib/capi/api';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import { usersOf } from '@/lib/capi/template-use';
import type { TemplateUse } from '@/lib/features/templates/delete';
import { belongsToGroup, emptyDeletion } from '@/lib/features/groups/delete';
import type { DeleteGroup } from '@/lib/features/groups/schemas';
import { orderedWrites } from '@/lib/plan/write';
import { Draft } from '@/lib/kube/draft';
import { refOf, type KubeObject } from '@/lib/kube/object';
import { wasReviewed } from '@/lib/plan/digest';
import type { PlanContext, Planned } from '@/server/changes/planner';
import { listGroupTemplates } from '@/server/readers/group-templates';

/** A group that is gone no longer says what was its own. The review does, so an interrupted apply can finish. */
export async function planRemainder(
  change: DeleteGroup,
  { objects }: ClusterSnapshot,
  use: TemplateUse,
  context: PlanContext,
): Promise<Planned> {
  const proposal = emptyDeletion(change);
  const { reviewed, cluster } = context;
  if (!reviewed) return { proposal };

  const isUnused = (template: KubeObject): boolean =>
    'referrers' in use &&
    usersOf(refOf(template), use.referrers).every((user) =>
      belongsToGroup(user, change.group.name, cluster.namespace),
    );
  const candidates = [
    ...(await listGroupTemplates(context.session, cluster.namespace)).filter(isUnused),
    ...objects.filter(({ kind }) => kind === MACHINE_HEALTH_CHECK.kind),
  ];
  const draft = new Draft(candidates);
  for (const object of candidates) draft.remove(object);
  proposal.plan.writes = orderedWrites(draft.revisions, () => false).filter((write) =>
    wasReviewed(write, reviewed),
  );
  return { proposal, remainder: true };
}
