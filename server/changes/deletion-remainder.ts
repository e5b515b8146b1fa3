import { KUBEADM_CONFIG_TEMPLATE, MACHINE_HEALTH_CHECK } from '@/lib/capi/api';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import { usersOf } from '@/lib/capi/template-use';
import type { TemplateUse } from '@/lib/changes/delete-templates';
import { belongsToGroup, emptyDeletion } from '@/lib/changes/group/delete';
import type { DeleteGroup } from '@/lib/changes/group/schemas';
import { orderedWrites } from '@/lib/changes/plan';
import { Draft } from '@/lib/kube/draft';
import { refOf, type KubeObject } from '@/lib/kube/object';
import { isKubeError } from '@/server/kube/error';
import { wasReviewed } from './digest';
import type { PlanContext, Planned } from './planner';
import { machineTemplateKinds } from './template-kinds';

async function listTemplates({ session, cluster }: PlanContext): Promise<KubeObject[]> {
  const client = session.fleet.management.api.as(session.caller);
  const lists = [KUBEADM_CONFIG_TEMPLATE, ...(await machineTemplateKinds(session))].map((kind) =>
    client.list(kind, { namespace: cluster.namespace }).catch((error: unknown) => {
      if (isKubeError(error, 403)) return [];
      throw error;
    }),
  );
  return (await Promise.all(lists)).flat();
}

/** A group that is gone no longer says what was its own. The review does, so an interrupted apply can finish. */
export async function planRemainder(
  change: DeleteGroup,
  { objects }: ClusterSnapshot,
  use: TemplateUse,
  context: PlanContext,
): Promise<Planned> {
  const plan = emptyDeletion(change);
  const { reviewed, cluster } = context;
  if (!reviewed) return { plan };

  const isUnused = (template: KubeObject): boolean =>
    'referrers' in use &&
    usersOf(refOf(template), use.referrers).every((user) =>
      belongsToGroup(user, change.group.name, cluster.namespace),
    );
  const candidates = [
    ...(await listTemplates(context)).filter(isUnused),
    ...objects.filter(({ kind }) => kind === MACHINE_HEALTH_CHECK.kind),
  ];
  const draft = new Draft(candidates);
  for (const object of candidates) draft.remove(object);
  plan.writes = orderedWrites(draft.revisions, () => false).filter((write) => wasReviewed(write, reviewed));
  return { plan, remainder: true };
}
