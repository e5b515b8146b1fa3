/** The fresh reads of the planners of nodes. Only the named nodes are read, since a cluster may have 5,000. */
import { MACHINE } from '@/lib/capi/api';
import { toMachine } from '@/lib/capi/machine';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import type { Residents } from '@/lib/changes/node/drain';
import type { Target } from '@/lib/changes/node/target';
import { isLocal } from '@/lib/cluster-ref';
import { NODE, toNode } from '@/lib/kube/node';
import { findMember, nodeSetOf, rosterOf, type NodeSet } from '@/lib/views/node-roster';
import { listPodsOn } from '@/server/drain/pods';
import { isKubeError } from '@/server/kube/error';
import { readCluster } from '@/server/queries/management';
import { readNodes } from '@/server/queries/workload';
import type { PlanContext } from './planner';
import { clientFor } from './send';
import { readSnapshot } from './snapshot';

export async function readNodeTargets(context: PlanContext, names: string[]): Promise<Target[]> {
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

async function withMachines(
  context: PlanContext,
  snapshot: ClusterSnapshot,
  targets: Target[],
  nodes: NodeSet | undefined,
): Promise<Target[]> {
  const client = clientFor(context, { on: 'management' });
  const roster = rosterOf(groupsIn(snapshot.ref, snapshot.objects), snapshot.machines, nodes);
  return Promise.all(
    targets.map(async (target) => {
      const { machine, group } = findMember(roster, target.name) ?? {};
      const object =
        machine && (await client.get({ ...MACHINE, name: machine.name, namespace: machine.namespace }));
      return { ...target, group, machine: object && { ...toMachine(object), object } };
    }),
  );
}

/** `-/local` has neither machines nor a snapshot. */
export async function readTargets(
  context: PlanContext,
  names: string[],
): Promise<{ targets: Target[]; snapshot?: ClusterSnapshot }> {
  const targets = await readNodeTargets(context, names);
  if (isLocal(context.cluster)) return { targets };
  const snapshot = await readSnapshot(context.session, context.cluster);
  const nodes = nodeSetOf(targets.flatMap(({ node }) => node ?? []));
  return { snapshot, targets: await withMachines(context, snapshot, targets, nodes) };
}

/** Needs nothing of the workload cluster, so that a machine can be replaced while that is out of reach. */
export async function readMachineTargets(
  context: PlanContext,
  names: string[],
): Promise<{ targets: Target[]; snapshot: ClusterSnapshot }> {
  const { nodes } = await readNodes(context.session, context.cluster);
  const snapshot = await readSnapshot(context.session, context.cluster);
  const targets = await withMachines(
    context,
    snapshot,
    names.map((name) => ({ name })),
    nodes,
  );
  return { snapshot, targets };
}

export async function readResidents(context: PlanContext, names: string[]): Promise<Residents> {
  const client = clientFor(context, { on: 'workload' });
  try {
    return { pods: (await Promise.all(names.map((name) => listPodsOn(client, name)))).flat() };
  } catch (error) {
    if (!isKubeError(error, 403)) throw error;
    return { unknown: error.message };
  }
}
