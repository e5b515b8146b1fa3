import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { Fields } from '@/lib/base/path';
import { schemaAt } from '@/lib/kube/schema';
import { checkTemplateSpec } from '@/lib/providers';
import { keyParameters } from '@/lib/providers/parameters';
import { defineCrd, GROUPS } from '@/sandbox/crds/define';
import { openObject } from '@/sandbox/crds/schema';
import { CALLER, openFleet } from '@/testing/connection';
import { PROVIDER_FIXTURES } from '@/testing/provider-fixtures';
import { ovirtEngine, startPlatform } from '@/testing/provider-platform';
import { startTestSandbox, type TestSandbox } from '@/testing/sandbox';
import { listCatalogImages, listHosts, listPreparedImages } from '.';
import { cloudDirector } from './cloud-director';
import { openstack } from './openstack';
import { vsphere } from './vsphere';
import { yandex } from './yandex';

const group = GROUPS.infrastructure;
const apiVersion = `${group}/v1beta1`;
const namespace = 'tenant';
const NAMESPACED = ['OpenStackCluster', 'YandexCluster', 'YandexIdentity', 'VCDCluster', 'ShturvalHost'];
const CLUSTER_WIDE = ['VSphereClusterIdentity', 'OpenStackClusterIdentity', 'OVirtProvider'];

// A sandbox of its own, as these CRDs replace those of the simulated provider.
let sandbox: TestSandbox;

beforeAll(async () => {
  sandbox = await startTestSandbox({ clusters: 'management' });
  const open = [...NAMESPACED, ...CLUSTER_WIDE].map((kind) => {
    const crd = defineCrd({ group, kind, version: 'v1beta1', spec: openObject('Any fields.') });
    return { ...crd, spec: { ...crd.spec, scope: CLUSTER_WIDE.includes(kind) ? 'Cluster' : 'Namespaced' } };
  });
  await sandbox.installCrd(...open, ...PROVIDER_FIXTURES.map(({ crd }) => crd));
  for (const name of [namespace, 'capov-system', 'capy-system']) {
    await sandbox.management.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
  }
});
afterAll(() => sandbox?.stop());

const apiOf = (kubeconfig = sandbox.kubeconfigs.management) => openFleet(kubeconfig).management.api;

function create(kind: string, name: string, spec: Fields, metadata: Fields = {}) {
  const version = kind === 'VSphereCluster' ? `${group}/${sandbox.apiVersion}` : apiVersion;
  return sandbox.management.create({
    apiVersion: version,
    kind,
    metadata: { name, namespace, ...metadata },
    spec,
  });
}

function createSecret(inNamespace: string, name: string, stringData: Record<string, string>) {
  return sandbox.management.create({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name, namespace: inNamespace },
    stringData,
  });
}

/** A Cluster whose infrastructure is the object `name`, and one of its templates. */
function contextOf(provider: string, name: string, spec: Fields = {}, kubeconfig?: string) {
  const metadata = { name, namespace };
  const infrastructureRef = { apiGroup: group, kind: `${provider}Cluster`, name };
  return {
    client: apiOf(kubeconfig).as(CALLER),
    cluster: {
      apiVersion: 'cluster.x-k8s.io/v1beta2',
      kind: 'Cluster',
      metadata,
      spec: { infrastructureRef },
    },
    template: { apiVersion, kind: `${provider}MachineTemplate`, metadata, spec: { template: { spec } } },
  };
}

it.each(PROVIDER_FIXTURES)(
  "the API server stores $name's sample as it is, and serves a schema that fits the form",
  async ({ kind, spec, schema, ...fixture }) => {
    const template = {
      apiVersion: fixture.apiVersion,
      kind: kind.kind,
      metadata: { name: 'sample', namespace },
      spec: { template: { spec } },
    };
    expect((await sandbox.management.create(template, { dryRun: true })).spec.template.spec).toEqual(spec);

    const { discovery } = apiOf();
    const served = async () => schemaAt(await discovery.schema(kind), ['spec', 'template', 'spec']);
    await expect
      .poll(async () => Object.keys((await served())?.properties ?? {}).sort())
      .toEqual(Object.keys(schema.properties).sort());
    const pathsIn = (from) => keyParameters(kind, from, spec).map(({ path }) => path);
    expect(pathsIn(await served())).toEqual(pathsIn(schema));
    expect(checkTemplateSpec(kind, spec, await served())).toEqual([]);
  },
);

describe('credentials', () => {
  it('of vSphere come from a Secret, an identity or the controller', async () => {
    await createSecret(namespace, 'own', { username: 'own', password: 'p\n' });
    await createSecret('capv-system', 'shared', { username: 'shared', password: 'p' });
    await createSecret('capv-system', 'capv-manager-bootstrap-credentials', {
      'credentials.yaml': "username: controller\npassword: 'p'",
    });
    await create('VSphereClusterIdentity', 'shared', { secretName: 'shared' });
    const refs = {
      own: { kind: 'Secret', name: 'own' },
      shared: { kind: 'VSphereClusterIdentity', name: 'shared' },
      controller: undefined,
    };
    for (const [username, identityRef] of Object.entries(refs)) {
      await create('VSphereCluster', username, { server: 'vcenter.test', identityRef });
      const context = contextOf('VSphere', username, { server: 'elsewhere.test' });
      expect(await vsphere.findAccess(context)).toEqual({ server: 'vcenter.test', username, password: 'p' });
    }
  });

  it("of OpenStack come from the template's identity, or else the cluster's", async () => {
    const clouds =
      'clouds:\n  a: {auth: {password: 1234}, region_name: one}\n  b: {auth: {password: b}, interface: internal, verify: false}';
    await createSecret(namespace, 'clouds', { 'clouds.yaml': clouds, cacert: 'PEM' });
    await create('OpenStackClusterIdentity', 'shared', { secretRef: { namespace, name: 'clouds' } });
    await create('OpenStackCluster', 'os', { identityRef: { name: 'clouds', cloudName: 'a' } });
    expect(await openstack.findAccess(contextOf('OpenStack', 'os'))).toEqual({
      auth: { password: '1234' },
      region: 'one',
      endpointInterface: 'public',
      trust: { ca: 'PEM', insecure: false },
      byId: false,
    });
    const spec = {
      image: { id: '1' },
      identityRef: { type: 'ClusterIdentity', name: 'shared', cloudName: 'b', region: 'two' },
    };
    expect(await openstack.findAccess(contextOf('OpenStack', 'os', spec))).toMatchObject({
      auth: { password: 'b' },
      region: 'two',
      endpointInterface: 'internal',
      trust: { insecure: true },
      byId: true,
    });
  });

  it('of Yandex Cloud come from an identity or the controller', async () => {
    await createSecret(namespace, 'account', { YandexCloudSAKey: 'own' });
    await createSecret('capy-system', 'yc-sa-key', { key: 'controller' });
    await create('YandexIdentity', 'account', { secretname: 'account' });
    for (const [key, identityRef] of Object.entries({
      own: { name: 'account', namespace },
      controller: undefined,
    })) {
      await create('YandexCluster', key, { folderID: 'f1', identityRef });
      expect(await yandex.findAccess(contextOf('Yandex', key))).toMatchObject({ key, folderId: 'f1' });
    }
  });

  it('of Cloud Director come from a Secret or the cluster itself', async () => {
    await createSecret(namespace, 'vcd', { refreshToken: 'kept' });
    for (const [refreshToken, userContext] of Object.entries({
      kept: { secretRef: { name: 'vcd' } },
      inline: { refreshToken: 'inline' },
    })) {
      await create('VCDCluster', refreshToken, { site: 'https://vcd.test/', org: 'acme', userContext });
      expect(await cloudDirector.findAccess(contextOf('VCD', refreshToken))).toEqual({
        site: 'https://vcd.test',
        org: 'acme',
        refreshToken,
      });
    }
  });
});

describe('listCatalogImages', () => {
  async function engineWith(provider: string, password: string) {
    const { url, trust, requests } = await startPlatform(ovirtEngine('right'));
    await createSecret('capov-system', provider, { username: 'admin@internal', password });
    await create('OVirtProvider', provider, {
      engine: url,
      credentialsSecretName: provider,
      tls: { certs: btoa(trust.ca) },
    });
    function list(kubeconfig?: string) {
      const { client, ...objects } = contextOf('OVirt', provider, { provider }, kubeconfig);
      return listCatalogImages(client, objects);
    }
    return { list, requests };
  }

  it('sorts the images and remembers them, but not for one who may not read the credentials', async () => {
    const { list, requests } = await engineWith('good', 'right');
    const images = [{ value: 'redos-8' }, { value: 'redos-10' }];
    expect(await Promise.all([list(), list()])).toEqual([{ images }, { images }]);
    // One sign-in, one list and one sign-out.
    expect(requests).toHaveLength(3);

    const viewer = await sandbox.createIdentity({
      rules: [{ apiGroups: [group], resources: ['*'], verbs: ['get'] }],
    });
    expect(await list(viewer.kubeconfig)).toEqual({
      images: [],
      problem: expect.stringContaining('secrets'),
    });
  });

  it('tries a wrong password once, and does not repeat it to the user', async () => {
    const { list, requests } = await engineWith('bad', 'hunter2');
    const problem =
      "The images of oVirt could not be listed. The platform refused the cluster's credentials.";
    expect([await list(), await list()]).toEqual([
      { images: [], problem },
      { images: [], problem },
    ]);
    expect(requests).toHaveLength(1);
  });

  it('names a missing object, and has no complaint about a provider without a catalogue', async () => {
    const { client, ...objects } = contextOf('VCD', 'absent');
    expect((await listCatalogImages(client, objects)).problem).toContain(
      'VCDCluster tenant/absent does not exist.',
    );
    expect(await listCatalogImages(client, contextOf('AWS', 'absent'))).toEqual({ images: [] });
  });
});

it('listHosts tells free hosts from claimed ones, and unknown from none', async () => {
  const client = apiOf().as(CALLER);
  for (const { apiVersion, kind, metadata } of await client.list({ group, kind: 'ShturvalHost' }))
    await sandbox.management.delete(apiVersion, kind, metadata.name);
  expect(await listHosts(client, namespace)).toBeUndefined();

  const labels = { role: 'worker' };
  for (const name of ['claimed', 'free']) await create('ShturvalHost', name, {}, { labels });
  const status = { linkedmachine: { name: 'web-1' } };
  await sandbox.management.patch(
    apiVersion,
    'ShturvalHost',
    'claimed',
    { status },
    { namespace, subresource: 'status' },
  );
  const hosts = [
    { labels, free: false, claimedBy: 'web-1' },
    { labels, free: true },
  ];
  expect(await listHosts(client, namespace)).toEqual(hosts);
  expect(await listHosts(client, 'default')).toEqual(hosts);

  const stranger = await sandbox.createIdentity({});
  expect(await listHosts(apiOf(stranger.kubeconfig).as(CALLER), namespace)).toBeUndefined();
});

it("finds the images that Shturval has prepared for each version, on this cluster's provider only", async () => {
  const type = { group: 'cluster.shturval.tech', kind: 'InfrastructureProvider', version: 'v1beta1' };
  await sandbox.installCrd(defineCrd({ ...type, spec: openObject('Any fields.') }));
  await create(
    'OVirtProvider',
    'zvirt',
    {},
    { annotations: { 'template.shturval.tech/v1.35.0': 'redos-a' } },
  );
  await create('VSphereCluster', 'prepared', {
    identityRef: { kind: 'VSphereClusterIdentity', name: 'dc-1' },
  });
  for (const name of ['dc-1', 'dc-2']) {
    const spec = {
      providerRef: { kind: 'VSphereClusterIdentity', name },
      templates: [{ kubeVersion: 'v1.35.1', template: `astra-${name}` }],
    };
    await sandbox.management.create({
      apiVersion: `${type.group}/v1beta1`,
      kind: type.kind,
      metadata: { name, namespace: 'capv-system' },
      spec,
    });
  }
  expect(await listPreparedImages(contextOf('OVirt', 'any', { provider: 'zvirt' }))).toEqual([
    { value: 'redos-a', version: 'v1.35.0' },
  ]);
  expect(await listPreparedImages(contextOf('VSphere', 'prepared'))).toEqual([
    { value: 'astra-dc-1', version: 'v1.35.1' },
  ]);
  expect(await listPreparedImages(contextOf('VSphere', 'missing'))).toEqual([]);
});
