import type { NODE_CHANGES } from '@/lib/changes/node/schemas';
import type { PlannersFor } from './planner';

export const NODE_PLANNERS: PlannersFor<typeof NODE_CHANGES> = {};
