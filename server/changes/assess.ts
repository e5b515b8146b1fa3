/** From a change to its plan, the plan's impact and its digest. Preview and apply both start here. */
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import type { Change } from '@/lib/changes/change';
import type { Finding, Plan } from '@/lib/changes/plan';
import { clusterKey } from '@/lib/cluster-ref';
import { limitWarnings, usageOf, type Usage } from '@/lib/impact/limits';
import { machineEffects, objectsAfter, type GroupEffect } from '@/lib/impact/machines';
import { ownerWarnings } from '@/lib/impact/owners';
import type { KubeObject } from '@/lib/kube/object';
import { READ_ONLY } from '@/lib/views/console';
import type { Session } from '@/server/auth/session';
import { hasLimits } from '@/server/queries/console';
import { readManagement } from '@/server/queries/management';
import { digestOf } from './digest';
import { withMachineSets } from './machine-sets';
import type { PlanContext, Planned } from './planner';
import { planChange } from './planners';

export interface Assessment extends Planned {
  effects: GroupEffect[];
  digest: string;
}

async function budgetWarnings(
  session: Session,
  { ref, objects }: ClusterSnapshot,
  plan: Plan,
): Promise<Finding[]> {
  if (!hasLimits(session.settings)) return [];
  const others = (await readManagement(session)).clusters.filter(
    (view) => clusterKey(view.ref) !== clusterKey(ref),
  );
  const usageWith = (own: KubeObject[]): Usage =>
    usageOf([...others, { groups: groupsIn(ref, own), objects: own }]);
  return limitWarnings(session.settings, usageWith(objects), usageWith(objectsAfter(objects, plan.writes)));
}

export async function assess(change: Change, context: PlanContext): Promise<Assessment> {
  const { session } = context;
  const planned = await planChange(change, context);
  const { plan, snapshot } = planned;
  const effects = snapshot
    ? machineEffects(await withMachineSets(session, snapshot), plan.writes, Date.now())
    : [];
  plan.warnings.unshift(...ownerWarnings(plan.writes));
  if (snapshot) plan.warnings.push(...(await budgetWarnings(session, snapshot, plan)));
  if (session.settings.readOnly) plan.blockers.unshift({ kind: 'read-only', message: READ_ONLY });
  return { ...planned, effects, digest: digestOf(plan, effects) };
}
