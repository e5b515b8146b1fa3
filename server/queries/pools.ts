/** The pools of Node Configuration: the Machine Config Operator's where it runs, and otherwise the groups. */
import { z } from 'zod';
import { MACHINE_SET } from '@/lib/capi/api';
import { membersOf } from '@/lib/capi/members';
import type { ClusterRef } from '@/lib/cluster-ref';
import { groupBy } from '@/lib/collections';
import { hasData, worstState, type DataState } from '@/lib/kube/data-state';
import type { Platform } from '@/lib/kubelet/fields';
import {
  listQuerySchema,
  RequestError,
  toListing,
  type Listing,
  type ListQuery,
  type ListShape,
} from '@/lib/listing';
import { MACHINE_CONFIG_POOL } from '@/lib/mco/api';
import { poolOfNode } from '@/lib/mco/pool';
import { compareNames } from '@/lib/text';
import { toNodeConfigForm, type NodeConfigForm } from '@/lib/views/node-config';
import {
  groupPool,
  operatorPool,
  type Pool,
  type PoolListing,
  type PoolNode,
  type PoolRow,
} from '@/lib/views/pool';
import type { Session } from '@/server/auth/session';
import { readGroup } from '@/server/changes/snapshot';
import { readCluster } from './management';
import { wholeObjects } from './watches';
import { readNodes } from './workload';

async function readPools(
  session: Session,
  cluster: ClusterRef,
): Promise<{ pools?: Pool[]; state: DataState; platform: Platform }> {
  const { fleet, caller } = session;
  const { view, state } = await readCluster(session, cluster);
  const [listed, { nodes, state: nodesState }, sets] = await Promise.all([
    fleet.workload(cluster).store.read(caller, wholeObjects(MACHINE_CONFIG_POOL)),
    readNodes(session, cluster),
    view && fleet.management.store.read(caller, wholeObjects(MACHINE_SET)),
  ]);
  const { status } = listed.state;
  // A cluster out of reach may run the operator or not. Its groups are known either way.
  if (hasData(listed.state) || (status === 'forbidden' && nodes) || (!view && status !== 'absent')) {
    const all = listed.all().sort((a, b) => compareNames(a.metadata.name, b.metadata.name));
    const members = groupBy(nodes?.all() ?? [], (node) => poolOfNode(node, all));
    const pools = all.map((pool) => operatorPool(pool, members.get(pool.metadata.name) ?? []));
    return {
      pools: hasData(listed.state) ? pools : undefined,
      state: worstState(listed.state, nodesState),
      platform: 'openshift',
    };
  }
  const objects = [...(view?.objects ?? []), ...(sets?.all() ?? [])];
  const pools = view?.groups.map((group) =>
    groupPool({ group, objects }, view.machines && membersOf(group, view.machines, nodes), Date.now()),
  );
  return { pools, state: worstState(state, nodesState), platform: 'kubeadm' };
}

const POOL_SHAPE: ListShape<PoolRow> = {
  search: ({ name, config }) => [name, config],
  sorts: { name: ({ name }) => name, config: ({ config }) => config, machines: ({ machines }) => machines },
};

export async function listPools(
  session: Session,
  cluster: ClusterRef,
  query: ListQuery,
): Promise<PoolListing> {
  const { pools, state, platform } = await readPools(session, cluster);
  return {
    ...toListing(
      pools?.map(({ row }) => row),
      state,
      query,
      POOL_SHAPE,
    ),
    platform,
  };
}

export const poolQuerySchema = listQuerySchema.extend({ pool: z.string(), kind: z.string().optional() });
export type PoolQuery = z.infer<typeof poolQuerySchema>;

const NODE_SHAPE: ListShape<PoolNode> = {
  search: ({ name, state }) => [name, state],
  sorts: { name: ({ name }) => name, current: ({ current }) => current, state: ({ state }) => state },
};

export async function listPoolNodes(
  session: Session,
  cluster: ClusterRef,
  query: PoolQuery,
): Promise<Listing<PoolNode>> {
  const { pools, state } = await readPools(session, cluster);
  const pool = pools?.find(({ row }) => row.name === query.pool);
  if (pools && !pool) throw new RequestError(`There is no pool ${query.pool}.`, 404);
  return toListing(pool?.nodes, state, { sort: 'name', ...query }, NODE_SHAPE);
}

export async function readNodeConfigForm(
  session: Session,
  cluster: ClusterRef,
  { pool, kind }: PoolQuery,
): Promise<NodeConfigForm> {
  const { group, snapshot } = await readGroup(session, cluster, { name: pool, kind });
  return toNodeConfigForm({ group, objects: snapshot.objects }, snapshot);
}
