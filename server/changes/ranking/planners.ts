import {
  planExportPriorities,
  PRIORITIES_NAME,
  type AutoscalerHome,
} from '@/lib/features/ranking/priorities';
import type { RANKING_CHANGES } from '@/lib/features/ranking/schemas';
import { stringAt } from '@/lib/base/path';
import { readAutoscalerReports } from '@/server/readers/autoscaler';
import type { PlanContext, PlannersFor } from '@/server/changes/planner';
import { clientFor } from '@/server/changes/send';
import { readSnapshot } from '@/server/readers/snapshot';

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

export const RANKING_PLANNERS: PlannersFor<typeof RANKING_CHANGES> = {
  async 'export-priorities'(_, context) {
    const snapshot = await readSnapshot(context.session, context.cluster);
    return { proposal: planExportPriorities(snapshot, await readAutoscalerHome(context), context.changeId) };
  },
};
