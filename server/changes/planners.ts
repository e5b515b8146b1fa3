import type { Change } from '@/lib/api/changes';
import { GROUP_PLANNERS } from './groups/planners';
import { HISTORY_PLANNERS } from './history/planners';
import { NODE_CONFIG_PLANNERS } from './node-config/planners';
import { NODE_PLANNERS } from './nodes/planners';
import { PLACEMENT_PLANNERS } from './placement/planners';
import type { PlanContext, Planned, Planners } from './planner';
import { REMEDY_PLANNERS } from './remedies/planners';
import { RESOURCE_PLANNERS } from './resources/planners';
import { ROLLOUT_PLANNERS } from './rollouts/planners';
import { RANKING_PLANNERS } from './ranking/planners';
import { TEMPLATE_PLANNERS } from './templates/planners';
import { UPGRADE_PLANNERS } from './upgrades/planners';

const PLANNERS: Planners<Change> = {
  ...GROUP_PLANNERS,
  ...TEMPLATE_PLANNERS,
  ...RANKING_PLANNERS,
  ...NODE_PLANNERS,
  ...HISTORY_PLANNERS,
  ...NODE_CONFIG_PLANNERS,
  ...RESOURCE_PLANNERS,
  ...ROLLOUT_PLANNERS,
  ...REMEDY_PLANNERS,
  ...PLACEMENT_PLANNERS,
  ...UPGRADE_PLANNERS,
};

export function planChange<Type extends Change['type']>(
  change: Extract<Change, { type: Type }> & { type: Type },
  context: PlanContext,
): Promise<Planned> {
  return PLANNERS[change.type](change, context);
}
