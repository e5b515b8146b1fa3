import { membersOf } from '@/lib/capi/members';
import { planConfigureNodes } from '@/lib/features/node-config/configure';
import {
  planDeleteKubeletConfig,
  planSaveKubeletConfig,
} from '@/lib/features/node-config/openshift/plan-kubelet-config';
import { planConfigurePool } from '@/lib/features/node-config/openshift/plan-pool';
import type { OperatorState } from '@/lib/features/node-config/openshift/reboots';
import type { NODE_CONFIG_CHANGES } from '@/lib/features/node-config/schemas';
import { watchedNodeInfo } from '@/lib/scheduling/node-info';
import { NODE, toNode, type Node } from '@/lib/kube/node';
import type { LoadedNode } from '@/lib/features/node-config/kubelet-review';
import { KUBELET_CONFIG, MACHINE_CONFIG_POOL } from '@/lib/kube/machine-config-operator';
import { readNodes, readPlacement } from '@/server/readers/workload';
import type { PlanContext, PlannersFor } from '@/server/changes/planner';
import { clientFor } from '@/server/changes/send';
import { readSnapshot } from '@/server/readers/snapshot';

async function readLoads({ session, cluster }: PlanContext): Promise<(node: Node) => LoadedNode> {
  const { podsOn } = await readPlacement(session, cluster, { patienceMs: 5_000 });
  return (node) => ({ node, load: podsOn && watchedNodeInfo(node, podsOn(node)).load() });
}

async function readOperatorState(context: PlanContext): Promise<OperatorState> {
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
    const proposal = planConfigureNodes(change, {
      changeId,
      snapshot,
      nodesOf: (group) =>
        membersOf(group, snapshot.machines, nodes).flatMap(({ node }) => (node ? loaded(node) : [])),
    });
    return { snapshot, proposal };
  },
  'configure-pool': async (change, context) => ({
    proposal: planConfigurePool(change, await readOperatorState(context)),
  }),
  'save-kubelet-config': async (change, context) => ({
    proposal: planSaveKubeletConfig(change, await readOperatorState(context), context.changeId),
  }),
  'delete-kubelet-config': async ({ name }, context) => ({
    proposal: planDeleteKubeletConfig(name, await readOperatorState(context)),
  }),
};
