/** The Machine Config Operator's objects, apart from its pools. */
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { hasData, worstState } from '@/lib/kube/data-state';
import type { GroupKind, KubeObject } from '@/lib/kube/object';
import { stringAt } from '@/lib/base/path';
import { RequestError, toListing, type Listing, type ListQuery, type ListShape } from '@/lib/kube/listing';
import {
  KUBELET_CONFIG,
  MACHINE_CONFIG,
  MACHINE_CONFIG_POOL,
  MCO_NAMESPACE,
} from '@/lib/kube/machine-config-operator';
import {
  diffMachineConfigs,
  toMachineConfigDetail,
  toMachineConfigRow,
  type MachineConfigDetail,
  type MachineConfigRow,
} from '@/lib/features/node-config/openshift/machine-config';
import { targetOf } from '@/lib/features/node-config/openshift/pool';
import {
  toKubeletConfigRow,
  toOperatorPart,
  type KubeletConfigRow,
  type OperatorPart,
} from '@/lib/features/node-config/form-view';
import type { PoolQuery } from '@/lib/features/node-config/queries';
import type { Session } from '@/server/fleet/session';
import { explain } from '@/server/fleet/failure';
import type { Watch } from '@/server/store/store';
import { decodeDataUrl } from './data-url';
import { wholeObjects } from '@/server/readers/watches';

const MACHINE_CONFIGS: Watch<MachineConfigRow> = {
  id: 'machine configs',
  kind: MACHINE_CONFIG,
  project: toMachineConfigRow,
};

const byNameAndAge = {
  name: ({ name }: { name: string }) => name,
  createdAt: ({ createdAt }: { createdAt: string | null }) => createdAt,
};

const MACHINE_CONFIG_SHAPE: ListShape<MachineConfigRow> = {
  search: ({ name }) => [name],
  sorts: byNameAndAge,
};
const KUBELET_CONFIG_SHAPE: ListShape<KubeletConfigRow> = {
  search: ({ name, pools }) => [name, ...pools],
  sorts: byNameAndAge,
};

export async function listMachineConfigs(
  { fleet, caller }: Session,
  cluster: ClusterRef,
  query: ListQuery,
): Promise<Listing<MachineConfigRow>> {
  const configs = await fleet.workload(cluster).store.read(caller, MACHINE_CONFIGS);
  return toListing(
    hasData(configs.state) ? configs.all() : undefined,
    configs.state,
    { sort: 'name', ...query },
    MACHINE_CONFIG_SHAPE,
  );
}

export async function listKubeletConfigs(
  { fleet, caller }: Session,
  cluster: ClusterRef,
  query: ListQuery,
): Promise<Listing<KubeletConfigRow>> {
  const { store } = fleet.workload(cluster);
  const [configs, pools] = await Promise.all([
    store.read(caller, wholeObjects(KUBELET_CONFIG)),
    store.read(caller, wholeObjects(MACHINE_CONFIG_POOL)),
  ]);
  const state = worstState(configs.state, pools.state);
  const rows = configs.all().map((config) => toKubeletConfigRow(config, pools.all(), configs.all()));
  return toListing(
    hasData(state) ? rows : undefined,
    state,
    { sort: 'name', ...query },
    KUBELET_CONFIG_SHAPE,
  );
}

async function mustGet(
  { fleet, caller }: Session,
  cluster: ClusterRef,
  kind: GroupKind,
  name: string,
): Promise<KubeObject> {
  const object = await fleet
    .workload(cluster)
    .api.as(caller)
    .get({ ...kind, name });
  if (!object) throw new RequestError(`There is no ${kind.kind} ${name}.`, 404);
  return object;
}

export async function showMachineConfig(
  session: Session,
  cluster: ClusterRef,
  { name }: { name: string },
): Promise<MachineConfigDetail> {
  return toMachineConfigDetail(await mustGet(session, cluster, MACHINE_CONFIG, name), decodeDataUrl);
}

/** From the configuration that all of a pool's nodes have had to the one that they are to get. */
export async function diffPool(
  session: Session,
  cluster: ClusterRef,
  query: PoolQuery,
): Promise<{ diff: string }> {
  const pool = await mustGet(session, cluster, MACHINE_CONFIG_POOL, query.pool);
  const [current, target] = [stringAt(pool, ['status', 'configuration', 'name']), targetOf(pool)];
  if (!current || !target || current === target) return { diff: '' };
  const [before, after] = await Promise.all([
    mustGet(session, cluster, MACHINE_CONFIG, current),
    mustGet(session, cluster, MACHINE_CONFIG, target),
  ]);
  return { diff: diffMachineConfigs(before, after, decodeDataUrl) };
}

const PARTS = { controller: 'Deployment', daemon: 'DaemonSet', server: 'DaemonSet' };

export async function describeOperator(
  { fleet, caller }: Session,
  cluster: ClusterRef,
): Promise<{ parts: OperatorPart[] }> {
  const client = fleet.workload(cluster).api.as(caller);
  const parts = Object.entries(PARTS).map(([part, kind]) => {
    const name = `machine-config-${part}`;
    return client.get({ group: 'apps', kind, name, namespace: MCO_NAMESPACE }).then(
      (workload) => toOperatorPart(name, workload),
      (error: unknown) => ({ name, ready: null, desired: null, problem: explain(error).message }),
    );
  });
  return { parts: await Promise.all(parts) };
}
