/** The pools of Node Configuration: the Machine Config Operator's where it runs, and otherwise the groups. */
import { MACHINE_SET } from '@/lib/capi/api';
import { membersOf } from '@/lib/capi/members';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { groupBy } from '@/lib/base/collections';
import { hasData, worstState, type DataState } from '@/lib/kube/data-state';
import type { Platform } from '@/lib/capi/kubelet/fields';
import { RequestError, toListing, type Listing, type ListQuery, type ListShape } from '@/lib/kube/listing';
import { MACHINE_CONFIG_POOL } from '@/lib/kube/machine-config-operator';
import { poolOfNode } from '@/lib/features/node-config/openshift/pool';
import { compareNames } from '@/lib/base/text';
import { toNodeConfigForm, type NodeConfigForm } from '@/lib/features/node-config/form-view';
import {
  groupPool,
  operatorPool,
  type Pool,
  type PoolListing,
  type PoolNode,
  type PoolRow,
} from '@/lib/features/node-config/pool-row';
import type { PoolQuery } from '@/lib/features/node-config/queries';
import type { Session } from '@/server/fleet/session';
import { readGroup } from '@/server/readers/snapshot';
import { readCluster } from '@/server/readers/management';
import { readStalls } from '@/server/readers/stalls';
import { wholeObjects } from '@/server/readers/watches';
import { readNodes } from '@/server/readers/workload';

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
  const stalls = view && (await readStalls(session, view));
  const pools = view?.groups.map((group) =>
    groupPool(
      { group, objects },
      view.machines && membersOf(group, view.machines, nodes),
      !!stalls?.has(group),
    ),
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
