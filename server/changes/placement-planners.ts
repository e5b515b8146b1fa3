import { planRollBackPlacement } from '@/lib/changes/placement/roll-back';
import type { PLACEMENT_CHANGES } from '@/lib/changes/placement/schemas';
import { planSetPlacement } from '@/lib/changes/placement/set';
import { planSyncPlacement } from '@/lib/changes/placement/sync';
import { readScene, subjectIn } from './placement-scene';
import type { PlannersFor } from './planner';

export const PLACEMENT_PLANNERS: PlannersFor<typeof PLACEMENT_CHANGES> = {
  async 'set-placement'(change, { session, cluster }) {
    const scene = await readScene(session, cluster, change.namespace ?? '');
    return { plan: planSetPlacement(change, scene, change.workload && subjectIn(scene, change.workload)) };
  },

  async 'sync-placement'({ namespace, workload }, { session, cluster }) {
    const scene = await readScene(session, cluster, namespace);
    return { plan: planSyncPlacement(scene, workload && subjectIn(scene, workload)) };
  },

  async 'roll-back-placement'({ namespace, workload }, { session, cluster }) {
    const scene = await readScene(session, cluster, namespace);
    return { plan: planRollBackPlacement(scene, subjectIn(scene, workload)) };
  },
};
