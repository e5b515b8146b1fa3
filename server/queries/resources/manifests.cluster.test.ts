// Clusters as their providers' own templates describe them, on upstream's CRDs.
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import type { Stored } from '@/testing/admin-client';
import { openConsole } from '@/testing/console';
import { sharedSandbox, type TestSandbox } from '@/testing/sandbox';
import { unique } from '@/testing/unique';
import { hasUpstream, upstreamCrds, upstreamPath } from '@/testing/upstream';

const CONTROL_PLANE = 'KubeadmControlPlane';
const WORKERS = 'MachineDeployment';
const POOL = 'MachinePool';

type Expected = [name: string, kind: string, desired: number | null, more?: object];

const MANIFESTS: Record<string, Expected[]> = {
  'aws-healthcheck.yaml': [
    ['demo-control-plane', CONTROL_PLANE, 3],
    ['demo-md-0', WORKERS, 2, { health: [{ name: 'demo-mhc-0' }] }],
  ],
  'aws-machinepool.yaml': [
    ['demo-control-plane', CONTROL_PLANE, 3, { health: [{ name: 'demo-kcp-unhealthy' }] }],
    ['demo-mp-0', POOL, 2],
  ],
  'cloud-director-plain-v1beta1.yaml': [
    ['demo-control-plane', CONTROL_PLANE, 3],
    ['demo-sample', WORKERS, 2, { image: 'sample' }],
  ],
  'docker-clusterclass-autoscaler-v1beta2': [
    ['demo-control-plane', CONTROL_PLANE, 3],
    ['md-0', WORKERS, 2, { topology: true, autoscaling: { min: 2, max: 5 } }],
    ['mp-0', POOL, null],
  ],
  'docker-clusterclass-v1beta1': [
    ['demo-control-plane', CONTROL_PLANE, 3],
    ['md-0', WORKERS, 2, { topology: true }],
  ],
  'docker-machinepool-v1beta2.yaml': [
    ['controlplane', CONTROL_PLANE, 1],
    ['worker-mp-0', POOL, 2],
  ],
  'gitops-openstack-autoscaler-v1beta1': [
    ['prow-control-plane', CONTROL_PLANE, 1],
    ['infra-0', WORKERS, 1],
    ['prow-md-0', WORKERS, 2, { autoscaling: { min: 2, max: 5 }, size: 'c8m24-est' }],
  ],
  'openstack-plain-v1beta2.yaml': [
    ['demo-control-plane', CONTROL_PLANE, 3],
    ['demo-md-0', WORKERS, 2, { size: 'sample' }],
  ],
  'vsphere-clusterclass-v1beta2': [
    ['demo-control-plane', CONTROL_PLANE, 3],
    ['md-0', WORKERS, 2, { topology: true }],
  ],
  'vsphere-plain-v1beta1.yaml': [
    ['demo', CONTROL_PLANE, 3],
    ['demo-md-0', WORKERS, 2, { size: '2 vCPU · 8 GiB' }],
  ],
  'vsphere-plain-v1beta2.yaml': [
    ['demo', CONTROL_PLANE, 3],
    ['demo-md-0', WORKERS, 2, { size: '2 vCPU · 8 GiB' }],
  ],
  'yandex-plain-v1beta1.yaml': [
    ['demo-control-plane', CONTROL_PLANE, 3],
    ['demo-worker', WORKERS, 2],
  ],
};

const VARIABLES: Record<string, string> = {
  CLUSTER_NAME: 'demo',
  CONTROL_PLANE_MACHINE_COUNT: '3',
  WORKER_MACHINE_COUNT: '2',
  KUBERNETES_VERSION: 'v1.34.3',
  DISK_SIZE: '20Gi',
  DOCKER_POD_CIDRS: '10.0.0.0/16',
  DOCKER_SERVICE_CIDRS: '10.1.0.0/16',
};

const PROVIDERS = ['aws', 'cloud-director', 'docker', 'openstack', 'yandex'];
const READ_KINDS =
  /^(Cluster|ClusterClass|Machine(Deployment|Pool|HealthCheck)|Kubeadm(ControlPlane|ConfigTemplate)|\w+MachineTemplate)$/;

function textOf(manifest: string) {
  const files = manifest.endsWith('.yaml') ? [''] : readdirSync(upstreamPath('manifests', manifest));
  return files.map((file) => readFileSync(upstreamPath('manifests', manifest, file), 'utf8')).join('\n---\n');
}

/** The objects that the console reads, with the variables filled in as clusterctl does it. */
function objectsOf(manifest: string, namespace: string): Stored[] {
  const text = textOf(manifest)
    .replace(/\$\{(\w+)(?::?[=-]([^}]*))?\}/g, (_, name, fallback) =>
      name.endsWith('NAMESPACE') ? namespace : (VARIABLES[name] ?? fallback ?? 'sample'),
    )
    .replaceAll('namespace: default', `namespace: ${namespace}`);
  const objects: Stored[] = parseAllDocuments(text).map((document) => document.toJS());
  return objects.filter((object) => READ_KINDS.test(object?.kind));
}

const prepared = new Map<string, Promise<TestSandbox>>();

function sandboxFor(cluster: Stored) {
  const flavour = cluster.apiVersion.endsWith('v1beta1') ? 'upstream-v1.10' : 'upstream-v1.14';
  const prepare = async () => {
    const sandbox = await sharedSandbox(flavour);
    const crds = PROVIDERS.flatMap((provider) =>
      upstreamCrds(`providers/${provider}`, provider === 'docker' ? sandbox.apiVersion : undefined),
    );
    await sandbox.installCrd(...crds.filter(({ spec }) => spec.names.kind.endsWith('MachineTemplate')));
    return sandbox;
  };
  if (!prepared.has(flavour)) prepared.set(flavour, prepare());
  return prepared.get(flavour) as Promise<TestSandbox>;
}

describe.runIf(hasUpstream)("upstream's manifests", () => {
  test('are all covered', () => {
    const withCluster = readdirSync(upstreamPath('manifests')).filter((name) =>
      /^kind: Cluster$/m.test(textOf(name)),
    );
    expect(withCluster).toEqual(Object.keys(MANIFESTS));
  });

  test.each(Object.entries(MANIFESTS))('%s opens with its groups', async (manifest, expected) => {
    const namespace = unique('manifest');
    const objects = objectsOf(manifest, namespace);
    const [cluster] = objects.filter(({ kind }) => kind === 'Cluster');
    const sandbox = await sandboxFor(cluster);
    await sandbox.management.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } });
    for (const object of objects)
      await sandbox.management.create({ ...object, metadata: { ...object.metadata, namespace } });

    const { groups, form, review } = openConsole(sandbox, {
      namespace,
      cluster: { namespace, name: cluster.metadata.name },
    });
    const rows = expected.map(([name, kind, desired, more]) => ({ name, kind, desired, ...more }));
    await expect.poll(async () => (await groups()).items, { timeout: 15_000 }).toMatchObject(rows);
    for (const { name, kind, desired } of rows) {
      const { values, template, topology } = await form(name);
      expect(!!template).toBe(!topology && kind !== POOL);
      expect(await review(name, values)).toMatchObject({ writeCount: 0, blockers: [] });
      if (values.autoscaling) continue;
      expect(await review(name, { replicas: (desired ?? 0) + 2 })).toMatchObject({
        writeCount: 1,
        blockers: [],
        dryRun: { verdict: 'passed' },
      });
    }
  });
});
