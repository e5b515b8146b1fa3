/** From a change to its plan, what that plan will do, and its digest. Preview and apply both start here. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { groupBy } from '@/lib/base/collections';
import { runInSlices } from '@/lib/base/steps';
import type { Change } from '@/lib/api/changes';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { hasLimits, limitWarnings, usageOf, type Usage } from '@/lib/features/clusters/limits';
import { claimsHosts, hostWarnings } from '@/lib/features/groups/hosts';
import { bootstrapFindings } from '@/lib/features/node-config/bootstrap/review';
import { groupKeyOf, isTouched, occupiedGroups } from '@/lib/features/operations/occupied';
import { lossConsents } from '@/lib/foresight/consents';
import { foresightDigestItems } from '@/lib/foresight/digest';
import { foresee, needsWorkloadView } from '@/lib/foresight/foresee';
import { subjectOfGroup, type GroupChange } from '@/lib/foresight/group-changes';
import { objectsAfter, type GroupEffect } from '@/lib/foresight/machines/machines';
import type { Foresight } from '@/lib/foresight/prediction';
import { transitionOf, type Transition } from '@/lib/foresight/transition';
import { viewAfter } from '@/lib/foresight/workloads-after';
import { clusterKey } from '@/lib/kube/cluster-ref';
import type { KubeObject } from '@/lib/kube/object';
import { digestOf } from '@/lib/plan/digest';
import { blocker, warning, type Finding } from '@/lib/plan/finding';
import { ownerWarnings } from '@/lib/plan/owners';
import type { Plan } from '@/lib/plan/plan';
import type { Proposal } from '@/lib/plan/proposal';
import type { Write } from '@/lib/plan/write';
import type { Filter } from '@/lib/scheduling/filters/filter';
import type { Session } from '@/server/fleet/session';
import { listHosts } from '@/server/readers/catalogs';
import { readManagement } from '@/server/readers/management';
import { readOperations } from '@/server/readers/operations';
import { readWorkloadView } from '@/server/readers/workload-view';
import { readMachineOutcome } from './effects';
import { ownerConsents } from './owners';
import type { PlanContext, Planned } from './planner';
import { planChange } from './planners';

/** Its plan has the planner's findings and consents, and those that any change can have. */
export interface Assessment extends Proposal<Change>, Omit<Planned, 'proposal'> {
  effects: GroupEffect[];
  transition: Transition;
  foresight: Foresight;
  digest: string;
}

async function fleetLimitWarnings(
  session: Session,
  { ref, objects }: ClusterSnapshot,
  writes: Write[],
): Promise<Finding[]> {
  if (!hasLimits(session.settings)) return [];
  const others = (await readManagement(session)).clusters.filter(
    (view) => clusterKey(view.ref) !== clusterKey(ref),
  );
  const usageWith = (own: KubeObject[]): Usage =>
    usageOf([...others, { groups: groupsIn(ref, own), objects: own }]);
  return limitWarnings(session.settings, usageWith(objects), usageWith(objectsAfter(objects, writes)));
}

async function hostFindings({ session, cluster }: PlanContext, changes: GroupChange[]): Promise<Finding[]> {
  const client = session.fleet.management.api.as(session.caller);
  return hostWarnings(
    changes,
    changes.some(claimsHosts) ? await listHosts(client, cluster.namespace) : undefined,
  );
}

async function operationWarnings(
  { session, cluster }: PlanContext,
  changes: GroupChange[],
  writes: Write[],
): Promise<Finding[]> {
  const touched =
    session.operation || writes.length === 0 ? [] : changes.filter((change) => isTouched(change, writes));
  if (touched.length === 0) return [];
  const occupied = occupiedGroups(
    (await readOperations(session)).records.flatMap(({ operation }) => operation ?? []),
  );
  return [...groupBy(touched, (change) => occupied.get(groupKeyOf(cluster, change)))].flatMap(
    ([operation, own]) =>
      operation
        ? warning('in-operation/edit', own.map(subjectOfGroup), { id: operation.id, goal: operation.goal })
        : [],
  );
}

interface AssessOptions {
  /** Lets the benchmark show that each one matters. */
  filters?: readonly Filter[];
  /** Is called before the pods are foreseen, which can take a second and adds no write and no blocker. */
  onPlanned?: (plan: Pick<Plan, 'writes' | 'findings'>) => void;
}

export async function assess(
  change: Change,
  context: PlanContext,
  { filters, onPlanned }: AssessOptions = {},
): Promise<Assessment> {
  const { session, cluster } = context;
  const { proposal, ...planned } = await planChange(change, context);
  const { writes, consents } = proposal.plan;
  const now = Date.now();
  const { snapshot, effects, hidden } = await readMachineOutcome(context, planned.snapshot, writes, now);
  const impact = hidden ? { ...proposal.impact, uncounted: true } : proposal.impact;
  const transition = transitionOf({ cluster, writes, impact, snapshot, effects }, now);
  const findings = [
    ...(session.settings.readOnly ? [blocker('read-only', [], {})] : []),
    ...(context.goesToGit ? [] : ownerWarnings(writes)),
    ...proposal.plan.findings,
    ...(await hostFindings(context, transition.groupChanges)),
    ...(await operationWarnings(context, transition.groupChanges, writes)),
    ...bootstrapFindings({ writes, snapshot, effects, changeId: context.changeId }),
    ...(snapshot ? await fleetLimitWarnings(session, snapshot, writes) : []),
  ];
  onPlanned?.({ writes, findings });
  const view = needsWorkloadView(transition)
    ? await readWorkloadView(session, cluster, transition)
    : undefined;
  const foresight = await runInSlices(
    foresee(transition, view && viewAfter(view, writes, cluster.namespace), filters),
    nextTurn,
  );
  const plan: Plan = {
    ...proposal.plan,
    findings,
    consents: [
      ...consents,
      ...lossConsents(foresight, consents),
      ...(context.goesToGit ? [] : await ownerConsents(context, writes)),
    ],
  };
  const digest = digestOf(plan, impact, foresightDigestItems(foresight, effects));
  return { ...planned, ...proposal, plan, effects, transition, foresight, digest };
}
