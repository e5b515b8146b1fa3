/** From a change to its plan, the plan's impact and its digest. Preview and apply both start here. */
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import type { Change } from '@/lib/changes/change';
import type { Finding, Plan } from '@/lib/changes/plan';
import { clusterKey } from '@/lib/cluster-ref';
import { foresee, tickFor } from '@/lib/foresight/foresee';
import type { Foresight } from '@/lib/foresight/prediction';
import { concernsPods, transitionOf } from '@/lib/foresight/transition';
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
import { readWorkloadView } from './workload-view';

export interface Assessment extends Planned {
  effects: GroupEffect[];
  foresight: Foresight;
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
  const { session, cluster } = context;
  const planned = await planChange(change, context);
  const { plan } = planned;
  const snapshot = planned.snapshot && (await withMachineSets(session, planned.snapshot));
  const now = Date.now();
  const effects = snapshot ? machineEffects(snapshot, plan.writes, now) : [];
  const transition = transitionOf({ cluster, plan, snapshot, effects }, now);
  const view = concernsPods(transition) ? await readWorkloadView(session, cluster, transition) : undefined;
  const foresight = foresee(transition, view);
  plan.tick ??= tickFor(foresight);
  plan.warnings.unshift(...ownerWarnings(plan.writes));
  if (snapshot) plan.warnings.push(...(await budgetWarnings(session, snapshot, plan)));
  if (session.settings.readOnly) plan.blockers.unshift({ kind: 'read-only', message: READ_ONLY });
  return { ...planned, effects, foresight, digest: digestOf(plan, effects, foresight) };
}
