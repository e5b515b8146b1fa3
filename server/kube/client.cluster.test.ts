import { expect, test } from 'vitest';
import { CALLER, openFleet, openProxy } from '@/testing/connection';
import { sharedSandbox } from '@/testing/sandbox';
import { CONFIG_MAP, scratchNamespace } from '@/testing/store';

async function setUp() {
  const { management: admin } = await sharedSandbox();
  const proxy = await openProxy(admin.kubeconfig);
  const scratch = await scratchNamespace(admin);
  const { namespace } = scratch;
  const { metadata } = await scratch.add('one');
  return {
    ...scratch,
    proxy,
    client: openFleet(proxy.kubeconfig, { pageSize: 2 }).management.api.as(CALLER),
    ref: { ...CONFIG_MAP, namespace, name: 'one' },
    uid: metadata.uid ?? '',
    stored: (name = 'one') => admin.find('v1', 'ConfigMap', name, namespace),
  };
}

const setValue = { type: 'merge', body: { data: { value: 'b' } } } as const;

test('lists every page with selectors, unpacks gzip, and gives items their kind', async () => {
  const { client, add, namespace, proxy } = await setUp();
  const large = 'é'.repeat(200_000);
  await Promise.all([add('three', large), add('two')]);
  const objects = await client.list(CONFIG_MAP, { namespace });
  expect(objects).toMatchObject(
    ['a', large, 'a'].map((value) => ({ apiVersion: 'v1', kind: 'ConfigMap', data: { value } })),
  );
  expect(proxy.requests.filter(({ path }) => path.endsWith('/configmaps'))).toHaveLength(2);
  expect(await client.list(CONFIG_MAP, { namespace, fieldSelector: 'metadata.name=two' })).toHaveLength(1);
  expect(await client.list(CONFIG_MAP, { namespace, labelSelector: 'a in (b, c)' })).toEqual([]);
});

test('finds nothing for a missing object or kind, and refuses to write the latter', async () => {
  const { client, ref } = await setUp();
  expect(await client.get(ref)).toMatchObject({ kind: 'ConfigMap', data: { value: 'a' } });
  expect(await client.get({ ...ref, name: 'other' })).toBeUndefined();
  expect(await client.get({ ...ref, kind: 'Unheard' })).toBeUndefined();
  expect(await client.list({ group: '', kind: 'Unheard' })).toEqual([]);
  await expect(client.patch({ ...ref, version: 'v2' }, setValue)).rejects.toThrow(
    'not serve ConfigMap in v2',
  );
});

test('never lets a name change the path', async () => {
  const { client, ref, proxy, uid, namespace, stored } = await setUp();
  for (const name of ['', '.', '..', '../configmaps/one', 'one/', '%6fne', 'one?', 'one#', '\ud800']) {
    expect(await client.get({ ...ref, name })).toBeUndefined();
    await expect(client.delete({ ...ref, name }, uid)).rejects.toMatchObject({ details: { code: 404 } });
  }
  expect(await client.list(CONFIG_MAP, { namespace: `x/../${namespace}` })).toEqual([]);
  await expect(client.request({ method: 'GET', path: '/api/v1/%2E%2e/v1' })).rejects.toThrow(
    'not an API path',
  );
  const names = proxy.requests.flatMap(({ path }) => path.split('/configmaps/')[1] ?? []);
  expect(new Set(names)).toEqual(new Set(['one%3F', 'one%23']));
  expect(await stored()).toBeDefined();
});

test('writes strictly under its own name, and passes on warnings and causes', async () => {
  const { client, ref, namespace, stored } = await setUp();
  const object = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'two', namespace } };
  await expect(client.create({ ...object, typo: 1 })).rejects.toThrow('unknown field "typo"');
  await expect(client.create({ ...object, data: { '!': '' } })).rejects.toMatchObject({
    details: { code: 422, reason: 'Invalid', causes: [{ field: 'data[!]' }] },
  });
  const deprecated = { ...object, kind: 'Endpoints' };
  expect((await client.create(deprecated, { dryRun: true })).warnings).toEqual([
    expect.stringMatching(/^v1 Endpoints is deprecated/),
  ]);

  await client.create({ ...object, data: { value: 'ü' } });
  expect(await stored('two')).toMatchObject({
    data: { value: 'ü' },
    metadata: { managedFields: [{ manager: 'nodedeck' }] },
  });
  await client.patch(ref, { type: 'json', body: [{ op: 'replace', path: '/data/value', value: 'c' }] });
  expect((await stored())?.data).toEqual({ value: 'c' });
});

test('stores nothing in a dry run, and deletes only the object with the UID', async () => {
  const { client, ref, uid, proxy, stored } = await setUp();
  expect((await client.patch(ref, setValue, { dryRun: true })).object.data).toEqual({ value: 'b' });
  await client.delete(ref, uid, { dryRun: true });
  expect(proxy.requests.filter(({ mutates }) => mutates)).toEqual([]);
  await expect(client.delete(ref, 'another')).rejects.toMatchObject({ details: { code: 409 } });
  expect((await stored())?.data).toEqual({ value: 'a' });
  await client.delete(ref, uid);
  expect(await stored()).toBeUndefined();
});

test.each([
  [{ type: 'drop-request' }, undefined, 'a'],
  [{ type: 'drop-reply' }, undefined, 'b'],
  [{ type: 'status', code: 429, retryAfterSeconds: 1 }, 429, 'a'],
] as const)('repeats a read but never a write after %j', async (fault, code, value) => {
  const { client, ref, proxy, stored } = await setUp();
  proxy.once({ mutates: true }, fault);
  const error = await client.patch(ref, setValue).catch((thrown) => thrown);
  expect([error.name, error.details.code]).toEqual(['KubeError', code]);
  expect(proxy.requests.filter(({ mutates }) => mutates)).toHaveLength(1);
  expect((await stored())?.data).toEqual({ value });

  const injected = proxy.once({ path: '/configmaps/one' }, fault);
  expect((await client.get(ref))?.data).toEqual({ value });
  expect((await injected.hit).method).toBe('GET');
});

test('can be cancelled while the server holds a request', async () => {
  const { client, proxy } = await setUp();
  const held = proxy.once({ path: '/version' }, { type: 'hold' });
  const controller = new AbortController();
  const version = client.request({ method: 'GET', path: '/version', signal: controller.signal });
  await held.hit;
  controller.abort();
  await expect(version).rejects.toThrow('The request was cancelled.');
});
