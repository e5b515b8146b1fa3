import { planRollBackPlacement } from '@/lib/features/placement/changes/roll-back';
import type { PLACEMENT_CHANGES } from '@/lib/features/placement/changes/schemas';
import { planSetPlacement } from '@/lib/features/placement/changes/set';
import { planSyncPlacement } from '@/lib/features/placement/changes/sync';
import { readNamespaceState, workloadIn } from '@/server/readers/placement';
import type { PlannersFor } from '@/server/changes/planner';

export const PLACEMENT_PLANNERS: PlannersFor<typeof PLACEMENT_CHANGES> = {
  async 'set-placement'(change, { session, cluster }) {
    const state = await readNamespaceState(session, cluster, change.namespace ?? '');
    return {
      proposal: planSetPlacement(change, state, change.workload && workloadIn(state, change.workload)),
    };
  },

  async 'sync-placement'({ namespace, workload }, { session, cluster }) {
    const state = await readNamespaceState(session, cluster, namespace);
    return { proposal: planSyncPlacement(state, workload && workloadIn(state, workload)) };
  },

  async 'roll-back-placement'({ namespace, workload }, { session, cluster }) {
    const state = await readNamespaceState(session, cluster, namespace);
    return { proposal: planRollBackPlacement(state, workloadIn(state, workload)) };
  },
};
