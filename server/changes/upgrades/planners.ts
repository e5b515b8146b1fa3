import { findGroup, infrastructureRefOf, machinesOf, type Group } from '@/lib/capi/group';
import { controlPlanePreflight } from '@/lib/capi/preflight';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { objectVersionOf } from '@/lib/capi/upgrade-holds';
import { removedApisIn } from '@/lib/features/operations/removed-apis';
import type { OPERATION_CHANGES } from '@/lib/features/operations/schemas';
import { planUpgradeGroup } from '@/lib/features/operations/upgrade-group';
import { parseLooseVersion } from '@/lib/kube/version';
import { note, warning, type Finding } from '@/lib/plan/finding';
import { subjectFor } from '@/lib/plan/subject';
import type { PlanContext, PlannersFor } from '@/server/changes/planner';
import { clientFor } from '@/server/changes/send';
import { isKubeError } from '@/server/kube/error';
import { readSnapshot, withObjects } from '@/server/readers/snapshot';

async function removedApiFinding(context: PlanContext, version: string): Promise<Finding> {
  try {
    const { body } = await clientFor(context, { on: 'workload' }).request({
      method: 'GET',
      path: '/metrics',
      headers: { accept: 'text/plain' },
    });
    const apis = removedApisIn(String(body), version).map((name) => subjectFor('API', { name }));
    return apis.length > 0
      ? warning('removed-apis', apis, { version })
      : note('removed-apis/none', [], { version });
  } catch (error) {
    if (!isKubeError(error)) throw error;
    return warning('removed-apis/unknown', [], { version, message: error.message });
  }
}

/** Foresight tells of members that are not healthy. */
async function controlPlaneFindings(
  context: PlanContext,
  plane: Group,
  { machines }: ClusterSnapshot,
  version: string,
): Promise<Finding[]> {
  const members = machinesOf(plane, machines);
  const isHealthy =
    members.length > 0 && members.every(({ ready }) => ready) && controlPlanePreflight(members).length === 0;
  const [from, to] = [objectVersionOf(plane), version].map(parseLooseVersion);
  return [
    ...(from?.minor === to?.minor ? [] : [await removedApiFinding(context, version)]),
    ...(isHealthy ? [note('control-plane-healthy', [], { members: members.length })] : []),
  ];
}

export const UPGRADE_PLANNERS: PlannersFor<typeof OPERATION_CHANGES> = {
  async 'upgrade-group'(change, context) {
    const { session, cluster, changeId } = context;
    const current = await readSnapshot(session, cluster, change.group);
    const group = findGroup(groupsIn(cluster, current.objects), change.group);
    const ref = group && infrastructureRefOf(group);
    const snapshot = await withObjects(session, current, [
      ref && change.template ? { ...ref, name: change.template } : undefined,
    ]);
    const proposal = planUpgradeGroup(change, { changeId, snapshot, clusterTraits: {} });
    if (group?.role === 'control-plane' && change.version && proposal.plan.writes.length > 0)
      proposal.plan.findings.push(...(await controlPlaneFindings(context, group, snapshot, change.version)));
    return { snapshot, proposal };
  },
};
