import type { Change } from '@/lib/changes/change';
import { FAMILY_PLANNERS } from './family-planners';
import { GROUP_PLANNERS } from './group-planners';
import { NODE_CONFIG_PLANNERS } from './node-config-planners';
import { NODE_PLANNERS } from './node-planners';
import { PLACEMENT_PLANNERS } from './placement-planners';
import type { PlanContext, Planned, Planners } from './planner';
import { REMEDY_PLANNERS } from './remedy-planners';
import { RESOURCE_PLANNERS } from './resource-planners';
import { ROLLOUT_PLANNERS } from './rollout-planners';

const PLANNERS: Planners<Change> = {
  ...GROUP_PLANNERS,
  ...FAMILY_PLANNERS,
  ...NODE_PLANNERS,
  ...NODE_CONFIG_PLANNERS,
  ...RESOURCE_PLANNERS,
  ...ROLLOUT_PLANNERS,
  ...REMEDY_PLANNERS,
  ...PLACEMENT_PLANNERS,
};

export function planChange<Type extends Change['type']>(
  change: Extract<Change, { type: Type }> & { type: Type },
  context: PlanContext,
): Promise<Planned> {
  return PLANNERS[change.type](change, context);
}
