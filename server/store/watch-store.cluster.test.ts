import { expect, test, vi } from 'vitest';
import type { KubeObject } from '@/lib/kube/object';
import { CALLER, openFleet, openProxy } from '@/testing/connection';
import { sharedSandbox } from '@/testing/sandbox';
import { CONFIG_MAPS, scratchKind, scratchNamespace } from '@/testing/store';

const PATIENT = { patienceMs: 60_000 };

/** A proxy for a user who sees one new namespace, so that no other test's objects disturb. */
async function setUp(tuning = {}) {
  const sandbox = await sharedSandbox();
  const scratch = await scratchNamespace(sandbox.management);
  const rules = [{ apiGroups: [''], resources: ['configmaps'], verbs: ['list', 'watch'] }];
  const proxy = await openProxy(
    (await sandbox.createIdentity({ namespace: scratch.namespace, rules })).kubeconfig,
  );
  const fleet = openFleet(proxy.kubeconfig, tuning);
  return { ...scratch, proxy, fleet, store: fleet.management.store };
}

test('pages, shares one watch, and signals only when a projection changes', async () => {
  const { fleet, store, proxy, add, change, remove, namespace } = await setUp({ pageSize: 2 });
  await Promise.all(['one', 'two', 'three'].map((name) => add(name)));
  const onChange = vi.fn();
  fleet.signals.subscribe(CALLER, onChange);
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
  expect((await read()).state.status).toBe('loading');
  await held.hit;
  await expect.poll(async () => (await read()).state).toEqual({ status: 'loading', listed: 1 });
  const second = await Promise.race([read(), new Promise(setImmediate)]);
  expect([second?.state.status, second?.all()]).toEqual(['loading', []]);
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

test('stops a watch that nobody reads, and starts it again on the next read', async () => {
  const { store, proxy, add } = await setUp({ idleMs: 2000, watchSeconds: 600 });
  await expect.poll(() => store.read(CALLER, CONFIG_MAPS).then(() => proxy.openWatches())).toHaveLength(1);
  await expect.poll(() => proxy.openWatches()).toEqual([]);
  await add('later');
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
