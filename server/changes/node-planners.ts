import { MACHINE_SET } from '@/lib/capi/api';
import { planCordon, planUncordon } from '@/lib/changes/node/cordon';
import { planCancelDrain, planDrain, type DrainInput } from '@/lib/changes/node/drain';
import { planEditNode } from '@/lib/changes/node/edit';
import { planEndMaintenance, planStartMaintenance } from '@/lib/changes/node/maintenance';
import { planReplace } from '@/lib/changes/node/replace';
import type { NODE_CHANGES } from '@/lib/changes/node/schemas';
import { planRemoveAndShrink } from '@/lib/changes/node/shrink';
import type { Occasion, Target } from '@/lib/changes/node/target';
import { planDeleteUnidentified } from '@/lib/changes/node/unidentified';
import type { Plan } from '@/lib/changes/plan';
import { startDrain } from '@/server/drain/runner';
import type { KubeClient } from '@/server/kube/api';
import { callerName } from './caller-name';
import { listOfCluster } from './cluster-list';
import { readMachineTargets, readNodeTargets, readResidents, readTargets } from './node-reads';
import type { PlanContext, Planned, PlannersFor } from './planner';
import { clientFor } from './send';
import { readSnapshot } from './snapshot';
import { managesItself } from './surroundings';

async function occasionOf({ session, changeId }: PlanContext): Promise<Occasion> {
  return { changeId, by: await callerName(session), now: Date.now() };
}

async function planWithDrain(
  context: PlanContext,
  names: string[],
  planner: (targets: Target[], input: DrainInput) => Plan,
): Promise<Planned> {
  const [occasion, residents] = await Promise.all([occasionOf(context), readResidents(context, names)]);
  const { targets, snapshot } = await readTargets(context, names);
  const plan = planner(targets, { ...occasion, residents });
  const workload = (): KubeClient => clientFor(context, { on: 'workload' });
  const queue = plan.disrupts?.map(({ node }) => node) ?? [];
  return { plan, snapshot, onApplied: () => startDrain(workload, context.changeId, queue) };
}

export const NODE_PLANNERS: PlannersFor<typeof NODE_CHANGES> = {
  'cordon-nodes': async ({ nodes }, context) => ({ plan: planCordon(await readNodeTargets(context, nodes)) }),

  'uncordon-nodes': async ({ nodes }, context) => ({
    plan: planUncordon(await readNodeTargets(context, nodes), Date.now()),
  }),

  'drain-nodes': (change, context) =>
    planWithDrain(context, change.nodes, (targets, input) => planDrain(change, targets, input)),

  async 'cancel-drain'({ nodes }, context) {
    const occasion = await occasionOf(context);
    const drains = (await readNodeTargets(context, nodes)).flatMap(({ node }) => node?.drain ?? []);
    const names = new Set([...drains.flatMap(({ queue }) => queue), ...nodes]);
    const ids = drains.map(({ id }) => id);
    return { plan: planCancelDrain(ids, await readNodeTargets(context, [...names]), occasion) };
  },

  'start-maintenance': (change, context) =>
    planWithDrain(context, change.nodes, (targets, input) => planStartMaintenance(change, targets, input)),

  async 'end-maintenance'({ nodes }, context) {
    return { plan: planEndMaintenance((await readTargets(context, nodes)).targets) };
  },

  async 'replace-machines'({ nodes }, context) {
    const { targets, snapshot } = await readMachineTargets(context, nodes);
    return { snapshot, plan: planReplace(targets, snapshot) };
  },

  async 'remove-and-shrink'({ nodes }, context) {
    const { session, cluster, changeId } = context;
    const { targets, snapshot } = await readMachineTargets(context, nodes);
    const machineSets = await listOfCluster(session, MACHINE_SET, cluster);
    const onControlPlane = targets.some(({ group }) => group?.role === 'control-plane');
    const surroundings = {
      managesItself: onControlPlane ? await managesItself(session, snapshot) : undefined,
    };
    const plan = planRemoveAndShrink(targets, { changeId, snapshot, machineSets, surroundings });
    return { plan, snapshot };
  },

  async 'delete-unidentified-nodes'({ nodes }, context) {
    // The nodes come first, so that the Machine of one that has just joined is among those read.
    const [targets, residents] = await Promise.all([
      readNodeTargets(context, nodes),
      readResidents(context, nodes),
    ]);
    const snapshot = await readSnapshot(context.session, context.cluster);
    return { snapshot, plan: planDeleteUnidentified(targets, snapshot, residents) };
  },

  async 'edit-node'(change, context) {
    const { targets, snapshot } = await readTargets(context, [change.node]);
    return { snapshot, plan: planEditNode(change, targets[0]?.node) };
  },
};
