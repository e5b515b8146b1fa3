import type { RESOURCE_CHANGES } from '@/lib/changes/resource/schemas';
import type { PlannersFor } from './planner';

export const RESOURCE_PLANNERS: PlannersFor<typeof RESOURCE_CHANGES> = {};
