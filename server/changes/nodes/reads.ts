/** The fresh reads of the planners of nodes. Only the named nodes are read, since a cluster may have 5,000. */
import { MACHINE } from '@/lib/capi/api';
import { compareNames } from '@/lib/base/text';
import type { Group, GroupId } from '@/lib/capi/group';
import { toMachine } from '@/lib/capi/machine';
import { membersOf } from '@/lib/capi/members';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import type { PodsOnNodes, SelectedNode } from '@/lib/features/nodes/planners/selection';
import { isLocal } from '@/lib/kube/cluster-ref';
import { NODE, toNode } from '@/lib/kube/node';
import { findMember, nodeSetOf, rosterOf, type NodeSet } from '@/lib/capi/node-roster';
import { listPodsOn } from './drain/pods';
import { isKubeError } from '@/server/kube/error';
import { readCluster } from '@/server/readers/management';
import { readNodes } from '@/server/readers/workload';
import type { PlanContext } from '@/server/changes/planner';
import { clientFor } from '@/server/changes/send';
import { readGroup, readSnapshot } from '@/server/readers/snapshot';

export async function readSelectedNodes(context: PlanContext, names: string[]): Promise<SelectedNode[]> {
  // Rejects a cluster that the console does not show.
  await readCluster(context.session, context.cluster);
  const client = clientFor(context, { on: 'workload' });
  return Promise.all(
    names.map(async (name) => {
      const object = await client.get({ ...NODE, name });
      return { name, node: object && { ...toNode(object), object } };
    }),
  );
}

/** The group's nodes, in the order of their names. */
export async function readGroupNodes(
  context: PlanContext,
  id: GroupId,
): Promise<{ group: Group; selection: SelectedNode[]; snapshot: ClusterSnapshot }> {
  const { session, cluster } = context;
  const [{ group, snapshot }, { nodes }] = await Promise.all([
    readGroup(session, cluster, id),
    readNodes(session, cluster),
  ]);
  const names = membersOf(group, snapshot.machines, nodes)
    .flatMap(({ machine, node }) => machine?.nodeName ?? node?.name ?? [])
    .sort(compareNames);
  return { group, snapshot, selection: await readSelectedNodes(context, names) };
}

async function withMachines(
  context: PlanContext,
  snapshot: ClusterSnapshot,
  selection: SelectedNode[],
  nodes: NodeSet | undefined,
): Promise<SelectedNode[]> {
  const client = clientFor(context, { on: 'management' });
  const roster = rosterOf(groupsIn(snapshot.ref, snapshot.objects), snapshot.machines, nodes);
  return Promise.all(
    selection.map(async (selected) => {
      const { machine, group } = findMember(roster, selected.name) ?? {};
      const object =
        machine && (await client.get({ ...MACHINE, name: machine.name, namespace: machine.namespace }));
      return { ...selected, group, machine: object && { ...toMachine(object), object } };
    }),
  );
}

/** `-/local` has neither machines nor a snapshot. */
export async function readNodesWithMachines(
  context: PlanContext,
  names: string[],
): Promise<{ selection: SelectedNode[]; snapshot?: ClusterSnapshot }> {
  const selection = await readSelectedNodes(context, names);
  if (isLocal(context.cluster)) return { selection };
  const snapshot = await readSnapshot(context.session, context.cluster);
  const nodes = nodeSetOf(selection.flatMap(({ node }) => node ?? []));
  return { snapshot, selection: await withMachines(context, snapshot, selection, nodes) };
}

/** Needs nothing of the workload cluster, so that a machine can be replaced while that is out of reach. */
export async function readSelectedMachines(
  context: PlanContext,
  names: string[],
): Promise<{ selection: SelectedNode[]; snapshot: ClusterSnapshot }> {
  const { nodes } = await readNodes(context.session, context.cluster);
  const snapshot = await readSnapshot(context.session, context.cluster);
  const selection = await withMachines(
    context,
    snapshot,
    names.map((name) => ({ name })),
    nodes,
  );
  return { snapshot, selection };
}

export async function readPodsOnNodes(context: PlanContext, names: string[]): Promise<PodsOnNodes> {
  const client = clientFor(context, { on: 'workload' });
  try {
    return { pods: (await Promise.all(names.map((name) => listPodsOn(client, name)))).flat() };
  } catch (error) {
    if (!isKubeError(error, 403)) throw error;
    return { forbidden: error.message };
  }
}
