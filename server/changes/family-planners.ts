import { planExportPriorities, PRIORITIES_NAME, type AutoscalerHome } from '@/lib/changes/family/priorities';
import type { FAMILY_CHANGES } from '@/lib/changes/family/schemas';
import { planSyncGroup } from '@/lib/changes/family/sync';
import { stringAt } from '@/lib/kube/path';
import { readAutoscalerReports } from '@/server/queries/autoscaler';
import type { PlanContext, PlannersFor } from './planner';
import { clientFor } from './send';
import { readSnapshot } from './snapshot';

async function readAutoscalerHome(context: PlanContext): Promise<AutoscalerHome> {
  const { inside: [inside] = [], beside: [beside] = [] } = await readAutoscalerReports(
    context.session,
    context.cluster,
  );
  const on = beside && !inside ? 'management' : 'workload';
  const namespace = stringAt(inside ?? beside, ['metadata', 'namespace']) ?? 'kube-system';
  const current = await clientFor(context, { on }).get({
    group: '',
    kind: 'ConfigMap',
    namespace,
    name: PRIORITIES_NAME,
  });
  return { on, namespace, current, seen: !!(inside ?? beside) };
}

export const FAMILY_PLANNERS: PlannersFor<typeof FAMILY_CHANGES> = {
  async 'sync-group'(change, { session, cluster, changeId }) {
    const snapshot = await readSnapshot(session, cluster);
    return { snapshot, plan: planSyncGroup(change, { changeId, snapshot, surroundings: {} }) };
  },

  async 'export-priorities'(_, context) {
    const snapshot = await readSnapshot(context.session, context.cluster);
    return { plan: planExportPriorities(snapshot, await readAutoscalerHome(context), context.changeId) };
  },
};
