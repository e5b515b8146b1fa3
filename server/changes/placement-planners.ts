import type { PLACEMENT_CHANGES } from '@/lib/changes/placement/schemas';
import type { PlannersFor } from './planner';

export const PLACEMENT_PLANNERS: PlannersFor<typeof PLACEMENT_CHANGES> = {};
