import { expect, test } from 'vitest';
import { schemaAt } from '@/lib/kube/schema';
import { CALLER, openFleet, openProxy } from '@/testing/connection';
import { sharedSandbox } from '@/testing/sandbox';
import { CONFIG_MAP, scratchKind } from '@/testing/store';

const MACHINE_DEPLOYMENT = { group: 'cluster.x-k8s.io', kind: 'MachineDeployment' };
const NEVER_EXPIRES = { discoveryMs: 3_600_000 };

test('knows kinds and their schemas for a user who may read nothing', async () => {
  const { kubeconfig } = await (await sharedSandbox()).createIdentity({});
  const { discovery } = openFleet(kubeconfig).management.api;
  expect(await discovery.resolve(MACHINE_DEPLOYMENT)).toMatchObject({
    version: 'v1beta2',
    plural: 'machinedeployments',
    namespaced: true,
    verbs: expect.arrayContaining(['patch']),
  });
  const schema = await discovery.schema(MACHINE_DEPLOYMENT);
  expect(schemaAt(schema, ['spec', 'replicas'])?.type).toBe('integer');
  expect(schemaAt(schema, ['metadata', 'ownerReferences', 0, 'uid'])?.type).toBe('string');

  const pod = await discovery.schema({ group: '', kind: 'Pod' });
  const port = schemaAt(pod, ['spec', 'containers', 0, 'livenessProbe', 'httpGet', 'port']);
  expect(port?.['x-kubernetes-int-or-string']).toBe(true);
  expect(JSON.stringify(pod)).not.toContain('#/components');
  const recursive = await discovery.schema({
    group: 'apiextensions.k8s.io',
    kind: 'CustomResourceDefinition',
  });
  expect(JSON.stringify(recursive)).toContain('openAPIV3Schema');
  expect(await discovery.schema({ group: '', kind: 'Unheard' })).toBeUndefined();
});

test('gets the same from a server without aggregated discovery, even with one group broken', async () => {
  const { kubeconfigs } = await sharedSandbox();
  const proxy = await openProxy(kubeconfigs.management);
  proxy.always(
    { path: /^\/apis?$/ },
    { type: 'before', run: (_, headers) => (headers.accept = 'application/json') },
  );
  proxy.always({ path: '/apis/batch/v1' }, { type: 'status', code: 503 });
  const kinds = async (kubeconfig: string) =>
    (await openFleet(kubeconfig).management.api.discovery.resources()).map((resource) => ({
      ...resource,
      verbs: resource.verbs.toSorted(),
    }));
  const aggregated = (await kinds(kubeconfigs.management)).filter(({ group }) => group !== 'batch');
  expect(new Set(await kinds(proxy.kubeconfig))).toEqual(new Set(aggregated));
});

test('follows a kind that appears, changes version and goes, without waiting for its cache to expire', async () => {
  const { management: admin, installCrd } = await sharedSandbox();
  const { kind, crd } = scratchKind();
  const { api } = openFleet(admin.kubeconfig, NEVER_EXPIRES).management;
  const client = api.as(CALLER);
  expect(await api.discovery.resolve(kind)).toBeUndefined();

  await installCrd(crd('v1beta1'));
  await expect
    .poll(async () => schemaAt(await api.discovery.schema(kind), ['spec', 'size']))
    .toEqual({ type: 'integer' });
  const metadata = { name: 'one', namespace: 'default' };
  await client.create({ apiVersion: `${kind.group}/v1beta1`, kind: kind.kind, metadata });

  await installCrd(crd('v1beta2'));
  const ref = { ...kind, ...metadata, version: 'v1beta1' };
  await expect.poll(async () => (await client.get(ref))?.apiVersion).toBe(`${kind.group}/v1beta2`);

  await admin.delete('apiextensions.k8s.io/v1', 'CustomResourceDefinition', crd().metadata.name);
  await expect.poll(() => client.list(kind).then(() => api.discovery.resolve(kind))).toBeUndefined();
});

test('answers from its cache, also during an outage, but never calls a kind absent then', async () => {
  const proxy = await openProxy((await sharedSandbox()).kubeconfigs.management);
  const cached = openFleet(proxy.kubeconfig, NEVER_EXPIRES).management.api.discovery;
  await Promise.all([cached.resolve(CONFIG_MAP), cached.resources()]);
  await cached.resolve(MACHINE_DEPLOYMENT);
  expect(proxy.requests.map(({ path }) => path).sort()).toEqual(['/api', '/apis']);

  const { discovery } = openFleet(proxy.kubeconfig, { discoveryMs: 0 }).management.api;
  await discovery.schema(MACHINE_DEPLOYMENT);
  await proxy.down();
  expect((await discovery.schema(MACHINE_DEPLOYMENT))?.type).toBe('object');
  await expect(discovery.resolve({ group: '', kind: 'Unheard' })).rejects.toThrow('connection refused');
});
