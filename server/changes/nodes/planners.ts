import { MACHINE_SET } from '@/lib/capi/api';
import { planCordon, planUncordon } from '@/lib/features/nodes/planners/cordon';
import {
  planCancelDrain,
  planDrain,
  type ChangeStamp,
  type DrainingChange,
  type DrainInput,
} from '@/lib/features/nodes/planners/drain';
import { planEditNode } from '@/lib/features/nodes/planners/edit';
import { planEndMaintenance, planStartMaintenance } from '@/lib/features/nodes/planners/maintenance';
import { planReplace } from '@/lib/features/nodes/planners/replace';
import type { NODE_CHANGES } from '@/lib/features/nodes/schemas';
import { leavesReviewedCount, planRemoveAndShrink } from '@/lib/features/nodes/planners/shrink';
import type { SelectedNode } from '@/lib/features/nodes/planners/selection';
import { planDeleteUnidentified } from '@/lib/features/nodes/planners/unidentified';
import { nodesToUncordon, onGroup, planDrainGroup } from '@/lib/features/nodes/planners/whole-group';
import type { Proposal } from '@/lib/plan/proposal';
import { withMachineSets } from '@/server/readers/machine-sets';
import { drainNodes } from './drain/runner';
import { runInBackground } from './drain/runs';
import type { KubeClient } from '@/server/kube/api';
import { callerName } from '@/server/readers/caller-name';
import { listOfCluster } from '@/server/readers/cluster-list';
import {
  readGroupNodes,
  readSelectedMachines,
  readSelectedNodes,
  readPodsOnNodes,
  readNodesWithMachines,
} from './reads';
import type { PlanContext, Planned, PlannersFor } from '@/server/changes/planner';
import { clientFor } from '@/server/changes/send';
import { readSnapshot } from '@/server/readers/snapshot';
import { managesItself } from '@/server/readers/cluster-traits';

async function stampOf({ session, changeId }: PlanContext): Promise<ChangeStamp> {
  return { changeId, by: await callerName(session), now: Date.now() };
}

/** The runner of operations evicts, so that another replica can go on. Without it, this process does. */
async function beginEvictions(context: PlanContext, { impact }: Proposal<DrainingChange>): Promise<void> {
  const { session, cluster, changeId } = context;
  const queue = impact.disruptions.map(({ node }) => node);
  if (session.operation || (await session.runner?.adoptDrain(session, cluster, changeId, queue))) return;
  const workload = (): KubeClient => clientFor(context, { on: 'workload' });
  runInBackground((stopped) => drainNodes(workload, { id: changeId, queue }, stopped));
}

async function planWithDrain(
  context: PlanContext,
  names: string[],
  planner: (selection: SelectedNode[], input: DrainInput) => Proposal<DrainingChange>,
): Promise<Planned> {
  const [stamp, podsOnNodes] = await Promise.all([stampOf(context), readPodsOnNodes(context, names)]);
  const { selection, snapshot } = await readNodesWithMachines(context, names);
  const proposal = planner(selection, { ...stamp, podsOnNodes });
  return { proposal, snapshot, onApplied: () => beginEvictions(context, proposal) };
}

export const NODE_PLANNERS: PlannersFor<typeof NODE_CHANGES> = {
  'cordon-nodes': async ({ nodes }, context) => ({
    proposal: planCordon(await readSelectedNodes(context, nodes)),
  }),

  'uncordon-nodes': async ({ nodes }, context) => ({
    proposal: planUncordon(await readSelectedNodes(context, nodes), Date.now()),
  }),

  'drain-nodes': (change, context) =>
    planWithDrain(context, change.nodes, (selection, input) => planDrain(change, selection, input)),

  async 'cordon-group'(change, context) {
    const { group, selection, snapshot } = await readGroupNodes(context, change.group);
    return { snapshot, proposal: onGroup(change.type, group, planCordon(selection)) };
  },

  async 'uncordon-group'(change, context) {
    const { group, selection, snapshot } = await readGroupNodes(context, change.group);
    const proposal = planUncordon(nodesToUncordon(selection, change.except), Date.now());
    return { snapshot, proposal: onGroup(change.type, group, proposal) };
  },

  async 'drain-group'(change, context) {
    const { group, selection, snapshot } = await readGroupNodes(context, change.group);
    const names = selection.map(({ name }) => name);
    const [stamp, podsOnNodes] = await Promise.all([stampOf(context), readPodsOnNodes(context, names)]);
    const proposal = planDrainGroup(change, group, selection, { ...stamp, podsOnNodes });
    return { proposal, snapshot, onApplied: () => beginEvictions(context, proposal) };
  },

  async 'cancel-drain'({ nodes }, context) {
    const stamp = await stampOf(context);
    const drains = (await readSelectedNodes(context, nodes)).flatMap(({ node }) => node?.drain ?? []);
    const names = new Set([...drains.flatMap(({ queue }) => queue), ...nodes]);
    const ids = drains.map(({ id }) => id);
    return { proposal: planCancelDrain(ids, await readSelectedNodes(context, [...names]), stamp) };
  },

  'start-maintenance': (change, context) =>
    planWithDrain(context, change.nodes, (selection, input) =>
      planStartMaintenance(change, selection, input),
    ),

  async 'end-maintenance'({ nodes }, context) {
    const { selection, snapshot } = await readNodesWithMachines(context, nodes);
    return { snapshot, proposal: planEndMaintenance(selection) };
  },

  async 'replace-machines'({ nodes }, context) {
    const { selection, snapshot: read } = await readSelectedMachines(context, nodes);
    const snapshot = await withMachineSets(context.session, read);
    return { snapshot, proposal: planReplace(selection, snapshot) };
  },

  async 'remove-and-shrink'({ nodes }, context) {
    const { session, cluster, changeId, reviewed } = context;
    const { selection, snapshot } = await readSelectedMachines(context, nodes);
    const machineSets = await listOfCluster(session, MACHINE_SET, cluster);
    const onControlPlane = selection.some(({ group }) => group?.role === 'control-plane');
    const clusterTraits = {
      managesItself: onControlPlane ? await managesItself(session, snapshot) : undefined,
    };
    const proposal = planRemoveAndShrink(selection, { changeId, snapshot, machineSets, clusterTraits });
    const fallsShort = !!reviewed && leavesReviewedCount(proposal.plan, snapshot, reviewed);
    return { proposal, snapshot, fallsShort };
  },

  async 'delete-unidentified-nodes'({ nodes }, context) {
    // The nodes come first, so that the Machine of one that has just joined is among those read.
    const [selection, podsOnNodes] = await Promise.all([
      readSelectedNodes(context, nodes),
      readPodsOnNodes(context, nodes),
    ]);
    const snapshot = await readSnapshot(context.session, context.cluster);
    return { snapshot, proposal: planDeleteUnidentified(selection, snapshot, podsOnNodes) };
  },

  async 'edit-node'(change, context) {
    const { selection, snapshot } = await readNodesWithMachines(context, [change.node]);
    return { snapshot, proposal: planEditNode(change, selection[0]?.node) };
  },
};
