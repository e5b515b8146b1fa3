/** Writes the objects. No controller runs, so each gets its status from here. */
import type { MachineDeployment } from '@/sandbox/api/types';
import { followClusterApi } from '@/sandbox/api/simulation';
import { sandboxCrds } from '@/sandbox/crds/all';
import { installCrds } from '@/sandbox/crds/install';
import type { ControlPlane } from '@/sandbox/host/control-plane';
import { tolerate, type KubeClient } from '@/sandbox/kube/client';
import type { KubeObject } from '@/sandbox/kube/object';
import { Store } from '@/sandbox/kube/store';
import { registerNode } from '@/sandbox/kubelet/register';
import { seedPlainCluster } from '@/sandbox/seed/plain-cluster';
import { SMALL, type ClusterShape } from '@/sandbox/seed/shapes';
import { VERSION } from '@/sandbox/seed/templates';
import { waitFor } from '@/sandbox/wait';
import { copy, etcdOf, podKey } from './etcd';
import { groupStatus, machine, machineSet, machineStatus, providerID } from './machines';
import { uniqueFieldsOf, pod, podStatus, replicaSet } from './pods';
import {
  CLUSTER,
  FLEET,
  fleetMember,
  groupName,
  GROUPS,
  namespaceName,
  NAMESPACES,
  nodeName,
  PODS_PER_NODE,
  PODS_PER_WORKLOAD,
  range,
} from './shape';

const WRITERS = 16;
const SIZE = { numCPUs: 8, memoryMiB: 32_768, diskGiB: 120 };
const MARK = { apiVersion: 'v1', kind: 'ConfigMap', namespace: 'default', name: 'filled' };

async function inParallel(amount: number, work: (index: number) => Promise<unknown>): Promise<void> {
  let next = 0;
  const worker = async (): Promise<void> => {
    while (next < amount) await work(next++);
  };
  await Promise.all(range(WRITERS).map(worker));
}

async function setStatus(client: KubeClient, object: KubeObject, status: object): Promise<KubeObject> {
  const path = await client.pathOf({ ...object, ...object.metadata });
  return client.request('PUT', `${path}/status?fieldManager=controller`, { ...object, status });
}

export function clusterShape(cluster: typeof CLUSTER, groups: string[], replicas: number): ClusterShape {
  const workers = groups.map((name) => ({ name, role: 'worker', replicas, size: SIZE }));
  return { ...cluster, controlPlane: { replicas: 0, size: SMALL }, workers } as ClusterShape;
}

async function fillMachines(store: Store, nodes: number): Promise<void> {
  const { client } = store;
  const perGroup = nodes / GROUPS;
  await seedPlainCluster(store, clusterShape(CLUSTER, range(GROUPS).map(groupName), perGroup), {});
  for (const first of range(GROUPS)) {
    const group = store.get<MachineDeployment>('MachineDeployment', CLUSTER.namespace, groupName(first));
    if (!group) throw new Error(`The group ${groupName(first)} was not created.`);
    await store.updateStatus(group, groupStatus(perGroup));
    const set = await setStatus(client, await client.create(machineSet(group)), groupStatus(perGroup));
    await inParallel(perGroup, async (position) => {
      const index = first + position * GROUPS;
      const name = nodeName(index);
      await setStatus(client, await client.create(machine(index, set, VERSION)), machineStatus(index));
      await registerNode(store, {
        name,
        serial: index,
        version: VERSION,
        providerID: providerID(index),
        hardware: { cpus: SIZE.numCPUs, ...SIZE, gpus: 0 },
        labels: { 'node-role.kubernetes.io/worker': '', 'topology.kubernetes.io/zone': `zone-${index % 3}` },
      });
      // Admission taints a new node as not ready.
      await client.request('PATCH', `/api/v1/nodes/${name}`, { spec: { taints: null } });
    });
  }
}

async function fillPods(plane: ControlPlane, nodes: number): Promise<void> {
  const { client } = plane;
  const etcd = etcdOf(plane);
  await inParallel((nodes * PODS_PER_NODE) / PODS_PER_WORKLOAD, async (workload) => {
    const index = workload * PODS_PER_WORKLOAD;
    const owner = await client.create(replicaSet(workload), 'Ignore');
    const first = await client.create(pod(index, nodes, owner), 'Ignore');
    const { name, namespace, uid } = (await setStatus(client, first, podStatus(index, nodes))).metadata;
    const others = range(PODS_PER_WORKLOAD - 1).map((position) =>
      uniqueFieldsOf(index + position + 1, nodes),
    );
    await copy(etcd, podKey({ namespace, name }), uniqueFieldsOf(index, nodes, uid), others);
    if (index % 25_000 === 0 && index > 0) console.log(`  ${index} pods`);
  });
}

/** Does nothing if kept data has been filled to its end before. */
export async function fill(plane: ControlPlane, nodes: number): Promise<void> {
  const { client } = plane;
  if (await client.request('GET', await client.pathOf(MARK)).catch(tolerate(404))) return;
  const startedAt = Date.now();
  console.log(`Filling with ${nodes} nodes and ${nodes * PODS_PER_NODE} pods`);
  await installCrds(client, sandboxCrds('v1beta2'));
  const others = range(FLEET - 1).map(fleetMember);
  const namespaces = [CLUSTER, ...others].map(({ namespace }) => namespace);
  for (const name of new Set([...namespaces, ...range(NAMESPACES).map(namespaceName)])) {
    await client.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } }).catch(() => {
      throw new Error('The kept data is from a fill that was cut short. Delete its folder.');
    });
  }

  const store = new Store(client);
  followClusterApi(store);
  store.follow({ apiVersion: 'v1', kind: 'Node' });
  await waitFor('the first lists', () => store.synced && store.kinds.includes('VSphereMachineTemplate'));
  for (const other of others) {
    const groups = ['infra', 'default'].map((name) => `${other.name}-${name}`);
    await seedPlainCluster(store, clusterShape(other, groups, 0), {});
  }
  await fillMachines(store, nodes);
  for (const kind of store.kinds) store.unfollow(kind);
  await fillPods(plane, nodes);

  const { name, namespace, ...type } = MARK;
  await client.create({ ...type, metadata: { name, namespace } });
  console.log(`Filled in ${Math.round((Date.now() - startedAt) / 1000)} s`);
}
