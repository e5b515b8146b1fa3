import { membersOf } from '@/lib/capi/members';
import { planConfigureNodes } from '@/lib/changes/node-config/configure';
import { planDeleteKubeletConfig, planSaveKubeletConfig } from '@/lib/changes/node-config/kubelet-config';
import { planConfigurePool } from '@/lib/changes/node-config/pool';
import type { McoScene } from '@/lib/changes/node-config/reboots';
import type { NODE_CONFIG_CHANGES } from '@/lib/changes/node-config/schemas';
import { seatOf } from '@/lib/diagnosis/group-fit';
import { NODE, toNode, type Node } from '@/lib/kube/node';
import type { LoadedNode } from '@/lib/kubelet/review';
import { KUBELET_CONFIG, MACHINE_CONFIG_POOL } from '@/lib/mco/api';
import { readNodes, readPlacement } from '@/server/queries/workload';
import type { PlanContext, PlannersFor } from './planner';
import { clientFor } from './send';
import { readSnapshot } from './snapshot';

async function readLoads({ session, cluster }: PlanContext): Promise<(node: Node) => LoadedNode> {
  const { podsOn } = await readPlacement(session, cluster, { patienceMs: 5_000 });
  return (node) => ({ node, load: podsOn && seatOf(node, podsOn(node)).load });
}

async function readScene(context: PlanContext): Promise<McoScene> {
  const client = clientFor(context, { on: 'workload' });
  const loaded = await readLoads(context);
  const [pools, configs, nodes] = await Promise.all([
    client.list(MACHINE_CONFIG_POOL),
    client.list(KUBELET_CONFIG),
    client.list(NODE),
  ]);
  return { pools, configs, nodes: nodes.map(toNode).map(loaded) };
}

export const NODE_CONFIG_PLANNERS: PlannersFor<typeof NODE_CONFIG_CHANGES> = {
  async 'configure-nodes'(change, context) {
    const { session, cluster, changeId } = context;
    const [loaded, { nodes }] = await Promise.all([readLoads(context), readNodes(session, cluster)]);
    const snapshot = await readSnapshot(
      session,
      cluster,
      change.groups.length === 1 ? change.groups[0] : undefined,
    );
    const plan = planConfigureNodes(change, {
      changeId,
      snapshot,
      nodesOf: (group) =>
        membersOf(group, snapshot.machines, nodes).flatMap(({ node }) => (node ? loaded(node) : [])),
    });
    return { snapshot, plan };
  },
  'configure-pool': async (change, context) => ({
    plan: planConfigurePool(change, await readScene(context)),
  }),
  'save-kubelet-config': async (change, context) => ({
    plan: planSaveKubeletConfig(change, await readScene(context), context.changeId),
  }),
  'delete-kubelet-config': async ({ name }, context) => ({
    plan: planDeleteKubeletConfig(name, await readScene(context)),
  }),
};
