// A cluster in which nothing is ours: Cluster API's three managers in full, and its development provider, which plays
// machines, their API server and their etcd in memory.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLUSTER_NAME } from '@/sandbox/api/names';
import { GROUPS } from '@/sandbox/crds/define';
import { installCrds } from '@/sandbox/crds/install';
import { freePort, LOOPBACK } from '@/sandbox/host/ports';
import { FOLDER_VARIABLE, readFolder } from '@/sandbox/real/folder';
import { prepareManagers } from '@/sandbox/real/managers';
import { VERSION } from '@/sandbox/seed/templates';
import { waitFor } from '@/sandbox/wait';
import { AdminClient } from '@/testing/admin-client';
import { startBareCluster } from '@/testing/bare-cluster';
import { conditionOf } from '@/testing/groups';

export const CORE = `${GROUPS.core}/v1beta2`;
export const PLANE = {
  apiVersion: `${GROUPS.controlPlane}/v1beta2`,
  kind: 'KubeadmControlPlane',
  name: 'plane',
};

const cluster = { namespace: 'default', name: 'memory' };
const INFRASTRUCTURE = `${GROUPS.infrastructure}/v1beta2`;
const QUICK = { provisioning: { startupDuration: '100ms', startupJitter: '0' } };

export const DEVELOPMENT_TEMPLATE = {
  apiVersion: INFRASTRUCTURE,
  kind: 'DevMachineTemplate',
  spec: { backend: { inMemory: { vm: QUICK, node: QUICK, apiServer: QUICK, etcd: QUICK } } },
};

function manifestsOf(port: number) {
  const { name } = cluster;
  const metadata = { name: PLANE.name, labels: { [CLUSTER_NAME]: name } };
  const infrastructureRef = (kind: string, name: string) => ({ apiGroup: GROUPS.infrastructure, kind, name });
  return [
    {
      apiVersion: INFRASTRUCTURE,
      kind: 'DevCluster',
      // The provider takes up the port of a cluster that it finds when it starts. Else it would choose 20000.
      metadata: {
        name,
        annotations: {
          'inmemorycluster.infrastructure.cluster.x-k8s.io/listener': `${cluster.namespace}/${name}`,
        },
      },
      spec: { backend: { inMemory: {} }, controlPlaneEndpoint: { host: LOOPBACK, port } },
    },
    { ...DEVELOPMENT_TEMPLATE, metadata, spec: { template: { spec: DEVELOPMENT_TEMPLATE.spec } } },
    {
      apiVersion: PLANE.apiVersion,
      kind: PLANE.kind,
      // The provider's CoreDNS is only a name, and cannot be upgraded.
      metadata: { ...metadata, annotations: { 'controlplane.cluster.x-k8s.io/skip-coredns': '' } },
      spec: {
        replicas: 1,
        version: VERSION,
        machineTemplate: {
          spec: { infrastructureRef: infrastructureRef(DEVELOPMENT_TEMPLATE.kind, PLANE.name) },
        },
        kubeadmConfigSpec: { clusterConfiguration: { apiServer: { certSANs: ['localhost', LOOPBACK] } } },
      },
    },
    {
      apiVersion: CORE,
      kind: 'Cluster',
      metadata: { name },
      spec: {
        infrastructureRef: infrastructureRef('DevCluster', name),
        controlPlaneRef: { apiGroup: GROUPS.controlPlane, kind: PLANE.kind, name: PLANE.name },
      },
    },
  ];
}

/** It has the shape of a test sandbox, as far as the helpers for groups and the console need it. */
export async function startDevelopmentCluster() {
  const parts = readFolder(process.env[FOLDER_VARIABLE] ?? '', 'development');
  const plane = await startBareCluster();
  const { workspace } = plane;
  const inMemoryPort = await freePort();
  const managers = await prepareManagers(parts, {
    workspace,
    planes: [plane],
    taintGate: true,
    inMemoryPort,
  });
  await installCrds(plane.client, managers.crds);
  plane.startControllers();
  await managers.start();

  const management = new AdminClient(plane.kubeconfigPath, cluster.namespace);
  for (const manifest of manifestsOf(inMemoryPort))
    await waitFor(manifest.kind, () => management.create(manifest), 1_000);
  const isAvailable = async () =>
    conditionOf(await management.get(PLANE.apiVersion, PLANE.kind, PLANE.name), 'Available')?.status ===
    'True';
  await waitFor('the control plane', isAvailable, 1_000);
  const kubeconfig = join(workspace.folder, 'memory.kubeconfig');
  const { data } = await management.get('v1', 'Secret', `${cluster.name}-kubeconfig`);
  writeFileSync(kubeconfig, Buffer.from(data.value, 'base64'), { mode: 0o600 });
  return {
    apiVersion: 'v1beta2',
    cluster,
    kubeconfigs: { management: plane.kubeconfigPath },
    management,
    workload: new AdminClient(kubeconfig, 'kube-system'),
    logOf: (manager: string) => readFileSync(join(workspace.folder, `${manager}-manager.log`), 'utf8'),
    stop: plane.stop,
  };
}
