import type { Cluster } from '@/sandbox/api/cluster';
import { CLUSTER_NAME } from '@/sandbox/api/names';
import type { Machine } from '@/sandbox/api/types';
import type { ControlPlane } from '@/sandbox/host/control-plane';
import { LOOPBACK } from '@/sandbox/host/ports';
import { tolerate } from '@/sandbox/kube/client';
import { isFalse, isTrue } from '@/sandbox/kube/conditions';
import type { Node, Pod } from '@/sandbox/kube/core';
import { valueAt } from '@/sandbox/kube/json';
import { base64 } from '@/sandbox/kube/kubeconfig';
import { labelOf, type Labels } from '@/sandbox/kube/object';
import type { Store } from '@/sandbox/kube/store';
import { registerNode } from '@/sandbox/kubelet/register';
import { seedClassCluster } from '@/sandbox/seed/class-cluster';
import { seedPlainCluster } from '@/sandbox/seed/plain-cluster';
import { type ClusterShape, SHAPES } from '@/sandbox/seed/shapes';
import { podCountsOf, workloadsOf } from '@/sandbox/seed/workloads';
import { STORAGE_MANIFESTS } from '@/sandbox/storage/drivers';
import { waitFor } from '@/sandbox/wait';

interface SeedOptions {
  /** The management cluster. */
  store: Store;
  plane: ControlPlane;
  workload: Store;
  withClass: boolean;
  labels?: Labels;
}

/** Fills one cluster, and resolves when its machines and pods have settled. */
export async function seedCluster({ store, plane, workload, withClass, labels }: SeedOptions): Promise<void> {
  const shape = SHAPES[plane.name];
  const { name, namespace } = shape;
  await store.client.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } });
  await store.client.create({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: `${name}-kubeconfig`, namespace, labels: { [CLUSTER_NAME]: name } },
    type: 'cluster.x-k8s.io/secret',
    data: { value: base64(plane.kubeconfig) },
  });
  await (withClass ? seedClassCluster : seedPlainCluster)(store, shape, {
    controlPlaneEndpoint: { host: LOOPBACK, port: plane.port },
    clusterNetwork: { pods: { cidrBlocks: ['10.128.0.0/9'] } },
  });
  if (labels) {
    const path = await store.client.pathOf({
      apiVersion: store.apiVersionOf('Cluster') ?? '',
      kind: 'Cluster',
      namespace,
      name,
    });
    await store.client.request('PATCH', path, { metadata: { labels } });
  }
  for (const manifest of STORAGE_MANIFESTS) await workload.client.create(manifest);
  await seedHosts(store, namespace);
  if (name === 'production') await seedUnidentifiedNode(workload);
  await waitFor(`the machines of ${name}`, () => machinesAreUp(store, workload, shape));

  for (const manifest of workloadsOf(name)) await workload.client.create(manifest).catch(tolerate(409));
  await waitFor(`the pods of ${name}`, () => podsHaveSettled(workload, shape));
}

async function seedHosts(store: Store, namespace: string): Promise<void> {
  for (const [index, role] of ['worker', 'worker', 'worker', 'infra', 'ingress'].entries()) {
    const metadata = { name: `host-0${index + 1}`, namespace, labels: { role } };
    await store.create({ kind: 'ShturvalHost', metadata, spec: { address: `10.30.0.${index + 11}` } });
  }
}

async function seedUnidentifiedNode(workload: Store): Promise<void> {
  const hardware = { cpus: 2, memoryMiB: 4096, diskGiB: 40, gpus: 0 };
  const { metadata } = await registerNode(workload, {
    name: 'legacy-worker-01',
    serial: 0,
    version: 'v1.32.9',
    hardware,
  });
  await workload.client.request('PATCH', `/api/v1/nodes/${metadata.name}`, { spec: { unschedulable: true } });
}

function machinesAreUp(store: Store, workload: Store, shape: ClusterShape): boolean {
  const workers = shape.workers.reduce((total, { replicas }) => total + replicas, 0);
  const cluster = store.get<Cluster>('Cluster', shape.namespace, shape.name);
  const isStarting = (node: Node): boolean =>
    !!node.spec.taints?.some(({ key }) => key.endsWith('/not-ready'));
  return (
    isTrue(cluster, 'Available') &&
    valueAt(cluster, 'status.controlPlane.availableReplicas') === shape.controlPlane.replicas &&
    valueAt(cluster, 'status.workers.availableReplicas') === workers &&
    store.list<Machine>('Machine', shape.namespace).every((machine) => isTrue(machine, 'UpToDate')) &&
    !workload.list<Node>('Node').some(isStarting)
  );
}

function podsHaveSettled(workload: Store, { name }: ClusterShape): boolean {
  const settled = workload
    .list<Pod>('Pod')
    .filter((pod) => pod.status?.phase !== 'Pending' || isFalse(pod, 'PodScheduled'));
  return podCountsOf(name, workload.list('Node').length).every(
    ([app, count]) => settled.filter((pod) => labelOf(pod, 'app') === app).length >= count,
  );
}
