import { expect, test, vi } from 'vitest';
import type { KubeObject } from '@/lib/kube/object';
import {
  CALLER,
  CONFIG_MAPS,
  openFleet,
  openProxy,
  scratchKind,
  scratchNamespace,
} from '@/testing/connection';
import { sharedSandbox } from '@/testing/sandbox';

const PATIENT = { patienceMs: 60_000 };

/** A proxy for a user who sees one new namespace, so that no other test's objects disturb. */
async function setUp(tuning = {}) {
  const sandbox = await sharedSandbox();
  const scratch = await scratchNamespace(sandbox.management);
  const rules = [{ apiGroups: [''], resources: ['configmaps'], verbs: ['list', 'watch'] }];
  const proxy = await openProxy(
    (await sandbox.createIdentity({ namespace: scratch.namespace, rules })).kubeconfig,
  );
  return { ...scratch, proxy, store: openFleet(proxy.kubeconfig, tuning).management.store };
}

test('pages, shares one watch, and signals only when a projection changes', async () => {
  const { store, proxy, add, change, remove, namespace } = await setUp({ pageSize: 2 });
  await Promise.all(['one', 'two', 'three'].map((name) => add(name)));
  const onChange = vi.fn();
  store.subscribe(onChange);
  expect(proxy.requests).toEqual([]);
  const project = vi.fn(CONFIG_MAPS.project);
  const read = () => store.read(CALLER, { ...CONFIG_MAPS, project }, PATIENT);
  const [first] = await Promise.all([read(), read()]);
  expect(first.by('value', 'a')).toHaveLength(3);
  await expect.poll(() => proxy.openWatches()).toHaveLength(1);

  onChange.mockClear();
  await change('one', { metadata: { labels: { not: 'projected' } } });
  await expect.poll(() => project.mock.calls.length).toBe(4);
  await new Promise(setImmediate);
  expect(onChange).not.toHaveBeenCalled();

  await change('one', { data: { value: 'b' } });
  await remove('two');
  await expect.poll(async () => (await read()).by('value', 'a')).toMatchObject([{ name: 'three' }]);
  expect((await read()).get('one', namespace)).toEqual({ name: 'one', namespace, value: 'b' });
  await expect.poll(() => onChange).toHaveBeenCalled();
});

test('shows nothing of half a list, and spends its patience only once', async () => {
  const { store, proxy, add } = await setUp({ pageSize: 1, requestMs: 600_000 });
  await Promise.all([add('one'), add('two')]);
  const held = proxy.once(({ query }) => Boolean(query.continue), { type: 'hold' });
  const read = () => store.read(CALLER, CONFIG_MAPS, { patienceMs: 300 });
  expect((await read()).state).toEqual({ status: 'loading' });
  await held.hit;
  const second = await Promise.race([read(), new Promise(setImmediate)]);
  expect([second?.state, second?.all()]).toEqual([{ status: 'loading' }, []]);
  held.clear();
  await expect.poll(async () => (await read()).all()).toHaveLength(2);
});

test('has no date for data that never arrived', async () => {
  const { store, proxy } = await setUp();
  await proxy.down();
  const reason = `Cannot reach ${proxy.url}: connection refused.`;
  expect((await store.read(CALLER, CONFIG_MAPS, PATIENT)).state).toEqual({
    status: 'stale',
    since: null,
    reason,
  });
});

test('stops an idle watch, but not while someone subscribes', async () => {
  const { store, proxy, add } = await setUp({ idleMs: 100, watchSeconds: 1, watchGraceMs: 600_000 });
  const unsubscribe = store.subscribe(() => undefined);
  await store.read(CALLER, CONFIG_MAPS);
  await expect.poll(() => proxy.requests.filter(({ watch }) => watch).length).toBeGreaterThan(1);
  // A silenced watch never ends by itself, so only the store can close it.
  await vi.waitFor(() => {
    expect(proxy.openWatches()).toHaveLength(1);
    proxy.silence();
  }, 60_000);
  unsubscribe();
  await expect.poll(() => proxy.openWatches()).toEqual([]);
  await proxy.up();
  await add('later');
  store.subscribe(() => undefined);
  await expect.poll(async () => (await store.read(CALLER, CONFIG_MAPS)).all()).toHaveLength(1);
});

test('follows a kind that appears, gains a higher version and goes', async () => {
  const { management: admin, installCrd } = await sharedSandbox();
  const { kind, crd } = scratchKind();
  const { store } = openFleet(admin.kubeconfig).management;
  const watch = { id: 'widgets', kind, project: ({ apiVersion }: KubeObject) => apiVersion.split('/')[1] };
  const look = async () => {
    const collection = await store.read(CALLER, watch);
    return { ...collection.state, versions: collection.all() };
  };
  const absent = {
    status: 'absent',
    reason: `The cluster does not serve Widget of ${kind.group}.`,
    versions: [],
  };
  await expect.poll(look).toEqual(absent);

  await installCrd(crd('v1beta1'));
  await admin.create({ apiVersion: `${kind.group}/v1beta1`, kind: kind.kind, metadata: { name: 'one' } });
  await expect.poll(look).toEqual({ status: 'live', versions: ['v1beta1'] });
  await installCrd(crd('v1beta1', 'v1beta2'));
  await expect.poll(look).toEqual({ status: 'live', versions: ['v1beta2'] });
  await admin.delete('apiextensions.k8s.io/v1', 'CustomResourceDefinition', crd().metadata.name);
  await expect.poll(look).toEqual(absent);
});
