/** One node. The page comes from the stores; what they do not keep is read when it is asked for. */
import type { z } from 'zod';
import { conditionsOf, MACHINE } from '@/lib/capi/api';
import { clusterKey, isLocal, type ClusterRef } from '@/lib/kube/cluster-ref';
import { NODE, NODE_METRICS } from '@/lib/kube/node';
import { withValue } from '@/lib/base/path';
import { freshnessOf, RequestError } from '@/lib/kube/listing';
import { resourcesAt } from '@/lib/kube/requests';
import type { MachineConditions, NodeDetail, NodeUsage } from '@/lib/features/nodes/detail';
import { originsOf } from '@/lib/features/nodes/origins';
import { findMember, rosterOf } from '@/lib/capi/node-roster';
import { toNodeRow } from '@/lib/features/nodes/node-row';
import { formatYaml } from '@/lib/base/yaml';
import type { OneNode, oneMachineSchema } from '@/lib/features/nodes/queries';
import type { Session } from '@/server/fleet/session';
import { isKubeError } from '@/server/kube/error';
import { readCluster } from '@/server/readers/management';
import { toNodeItem } from './nodes';
import { readNodes, readPlacement } from '@/server/readers/workload';

export function noSuchNode(cluster: ClusterRef, name: string): RequestError {
  return new RequestError(`There is no node ${name} in ${clusterKey(cluster)}.`, 404);
}

export async function readNode(session: Session, cluster: ClusterRef, query: OneNode): Promise<NodeDetail> {
  const { view, state } = await readCluster(session, cluster);
  const { nodes, state: nodesState } = await readNodes(session, cluster);
  const placement = await readPlacement(session, cluster);
  const member = findMember(rosterOf(view?.groups ?? [], view?.machines ?? [], nodes), query.node);
  if (!member && nodes && (view?.machines || isLocal(cluster))) throw noSuchNode(cluster, query.node);
  const row = member && toNodeRow(member, member.group?.name ?? null, !!nodes);
  return {
    row: row ? toNodeItem({ row, node: member.node }, placement) : null,
    node: member?.node ?? null,
    machine: member?.machine ?? null,
    origins: originsOf(member?.node, view && member?.group && { group: member.group, objects: view.objects }),
    sources: {
      machines: freshnessOf(state),
      nodes: freshnessOf(nodesState),
      pods: freshnessOf(placement.state),
    },
  };
}

export async function readNodeYaml(
  { fleet, caller }: Session,
  cluster: ClusterRef,
  { node: name }: OneNode,
): Promise<{ yaml: string }> {
  const node = await fleet
    .workload(cluster)
    .api.as(caller)
    .get({ ...NODE, name });
  if (!node) throw noSuchNode(cluster, name);
  return { yaml: formatYaml(withValue(node, ['metadata', 'managedFields'], undefined)) };
}

export async function readNodeUsage(
  { fleet, caller }: Session,
  cluster: ClusterRef,
  { node: name }: OneNode,
): Promise<NodeUsage> {
  const { api } = fleet.workload(cluster);
  try {
    // The caller's own request comes first, since discovery would answer anyone.
    const metrics = await api.as(caller).get({ ...NODE_METRICS, name });
    if (!metrics && !(await api.discovery.resolve(NODE_METRICS)))
      return { unknown: 'The metrics API is not served.' };
    const { cpu, memory } = resourcesAt(metrics, ['usage']);
    return cpu === undefined || memory === undefined
      ? { unknown: 'The metrics API has no figures for this node.' }
      : { cpu, memory };
  } catch (error) {
    if (!isKubeError(error)) throw error;
    return { unknown: error.message };
  }
}

export async function readMachineConditions(
  session: Session,
  cluster: ClusterRef,
  { machine: name }: z.infer<typeof oneMachineSchema>,
): Promise<MachineConditions> {
  const { view } = await readCluster(session, cluster);
  const client = session.fleet.management.api.as(session.caller);
  const isOwn = view?.machines?.some((machine) => machine.name === name);
  const object = isOwn && (await client.get({ ...MACHINE, name, namespace: cluster.namespace }));
  if (!object) throw new RequestError(`There is no Machine ${name} in ${clusterKey(cluster)}.`, 404);
  // v1beta1 has some types twice, the newer first.
  const conditions = conditionsOf(object).filter(
    ({ type }, index, all) => all.findIndex((other) => other.type === type) === index,
  );
  return { conditions };
}
