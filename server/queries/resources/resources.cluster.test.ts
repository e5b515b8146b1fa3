import { beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { defineCrd } from '@/sandbox/crds/define';
import { previewChange } from '@/server/changes/preview';
import { EVERYTHING, openConsole } from '@/testing/console';
import { scratchObject, yamlEdit } from '@/testing/resources';
import { sharedSandbox, type TestSandbox } from '@/testing/sandbox';
import { strayMachine } from '@/testing/stray-machine';
import { listKinds, listResources, showResource } from './resources';
import { resourceQuerySchema } from '@/lib/features/resources/queries';

let sandbox: TestSandbox;
beforeAll(async () => void (sandbox = await sharedSandbox()));

async function rowsOf({ session, cluster }: ReturnType<typeof openConsole>, kind: string, query = {}) {
  const list = () => listResources(session, cluster, resourceQuerySchema.parse({ kind, ...query }));
  await expect.poll(async () => (await list()).state).toBe('live');
  return (await list()).items;
}

test("a cluster lists its own objects and the strays beside them, but no other cluster's", async () => {
  const deck = openConsole(sandbox);
  await scratchObject(sandbox, strayMachine(sandbox, 'stray-beside'));
  const kind = 'Machine.cluster.x-k8s.io';
  const own = await rowsOf(deck, kind);
  expect(own.filter(({ cluster }) => cluster !== 'production')).toMatchObject([
    { name: 'stray-beside', note: 'Its cluster retired is missing.' },
  ]);
  const others = await rowsOf(deck, kind, { scope: 'all', q: 'management/' });
  expect(others).toMatchObject(Array(4).fill({ cluster: 'management', note: null }));
  const document = await showResource(deck.session, deck.cluster, {
    kind,
    namespace: 'management',
    name: others[0]?.name ?? '',
  });
  expect(document.cluster).toEqual({ namespace: 'management', name: 'management' });
});

test('any other custom resource can be listed and edited', async () => {
  const deck = openConsole(sandbox);
  const crd = defineCrd({
    group: 'example.com',
    kind: 'Cluster',
    version: 'v1',
    spec: { type: 'object', properties: { size: { type: 'integer' } } },
  });
  await sandbox.installCrd(crd);
  const object = await scratchObject(sandbox, {
    apiVersion: 'example.com/v1',
    kind: 'Cluster',
    metadata: { name: 'production', namespace: 'default' },
    spec: { size: 1 },
  });
  expect(await rowsOf(deck, 'Cluster.example.com')).toMatchObject([
    { name: 'production', cluster: null, note: null },
  ]);

  const review = await deck.save(await yamlEdit(deck, object, ({ spec }) => (spec.size = 2)));
  expect(review).toMatchObject({
    fields: [{ label: 'spec.size', before: '1', after: '2' }],
    effects: [],
    warnings: [],
  });
  expect((await sandbox.management.get(object.apiVersion, 'Cluster', 'production', 'default')).spec).toEqual({
    size: 2,
  });
});

test('no route shows a Secret, and none changes one', async () => {
  const { session, cluster } = openConsole(sandbox);
  const { items } = await listKinds(session, cluster, EVERYTHING);
  expect(items[0]).toMatchObject({ name: 'Cluster.cluster.x-k8s.io', clusterApi: true });
  expect(items.filter(({ group }) => !/\.(x-k8s\.io|fluxcd\.io|com|tech|test)$/.test(group))).toEqual([]);

  const { data, ...secret } = await sandbox.management.get('v1', 'Secret', 'production-kubeconfig');
  for (const kind of ['Secret', 'Secret.', 'secrets', ' Secret', 'Secret.v1', 'ConfigMap']) {
    await expect(listResources(session, cluster, resourceQuerySchema.parse({ kind }))).rejects.toMatchObject({
      status: 403,
    });
    await expect(showResource(session, cluster, { kind, ...secret.metadata })).rejects.toMatchObject({
      status: 403,
    });
  }
  const edit = {
    type: 'edit-resource',
    object: { group: '', kind: 'Secret', ...secret.metadata },
    from: stringify(secret),
    to: stringify({ ...secret, data: { value: '' } }),
  };
  expect(await previewChange(session, { cluster, change: edit })).toEqual({
    status: 'failed',
    message: 'Nodedeck never shows Secrets.',
  });
  const manifests = { type: 'preview-manifests', manifests: [secret] };
  expect(await previewChange(session, { cluster, change: manifests })).toEqual({
    status: 'failed',
    message: 'Only nodedeck preview takes manifests.',
  });
});

test('--namespace keeps the objects of other namespaces out of reach', async () => {
  const { session, cluster } = openConsole(sandbox, { namespace: 'fleet' });
  const id = { kind: 'Cluster.cluster.x-k8s.io', namespace: 'management', name: 'management' };
  await expect(showResource(session, cluster, id)).rejects.toThrow('--namespace limits Nodedeck to fleet');
});
