import type { ROLLOUT_CHANGES } from '@/lib/changes/rollout/schemas';
import type { PlannersFor } from './planner';

export const ROLLOUT_PLANNERS: PlannersFor<typeof ROLLOUT_CHANGES> = {};
