import type { REMEDY_CHANGES } from '@/lib/changes/remedy/schemas';
import type { PlannersFor } from './planner';

export const REMEDY_PLANNERS: PlannersFor<typeof REMEDY_CHANGES> = {};
