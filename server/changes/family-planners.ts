import type { FAMILY_CHANGES } from '@/lib/changes/family/schemas';
import { planSyncGroup } from '@/lib/changes/family/sync';
import type { PlannersFor } from './planner';
import { readSnapshot } from './snapshot';

export const FAMILY_PLANNERS: PlannersFor<typeof FAMILY_CHANGES> = {
  async 'sync-group'(change, { session, cluster, changeId }) {
    const snapshot = await readSnapshot(session, cluster);
    return { snapshot, plan: planSyncGroup(change, { changeId, snapshot, surroundings: {} }) };
  },
};
