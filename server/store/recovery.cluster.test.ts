import { expect, test } from 'vitest';
import type { Tuning } from '@/server/kube/tuning';
import { CALLER, openFleet, openProxy } from '@/testing/connection';
import type { SeenRequest } from '@/testing/fault-proxy';
import { sharedSandbox } from '@/testing/sandbox';
import { CONFIG_MAPS, scratchNamespace } from '@/testing/store';

const isList = ({ path, watch, query }: SeenRequest) =>
  path.endsWith('/configmaps') && !watch && !query.continue;

/** A live store behind a fault proxy, on a namespace that holds `old`. */
async function setUp(tuning: Partial<Tuning> = {}, { direct = false } = {}) {
  const sandbox = await sharedSandbox();
  const proxy = await openProxy(sandbox.kubeconfigs.management);
  const scratch = await scratchNamespace(sandbox.management);
  await scratch.add('old');
  const fleet = openFleet(direct ? sandbox.kubeconfigs.management : proxy.kubeconfig, tuning);
  const { store } = fleet.management;
  const look = async () => {
    const collection = await store.read(CALLER, CONFIG_MAPS);
    const names = collection.by('namespace', scratch.namespace).map(({ name }) => name);
    return { ...collection.state, names: names.sort() };
  };
  await expect.poll(look).toEqual({ status: 'live', names: ['old'] });
  if (!direct) await expect.poll(() => proxy.openWatches()).toHaveLength(1);
  const statuses = new Set<string>();
  fleet.signals.subscribe(CALLER, async () => statuses.add((await look()).status));
  const replace = () => Promise.all([scratch.remove('old'), scratch.add('new')]);
  const caughtUp = () => expect.poll(look).toEqual({ status: 'live', names: ['new'] });
  return {
    sandbox,
    proxy,
    look,
    statuses,
    replace,
    caughtUp,
    lists: () => proxy.requests.filter(isList).length,
  };
}

test('lists again after a 410 event, and is live throughout', async () => {
  const { proxy, replace, caughtUp, statuses } = await setUp();
  proxy.silence();
  await replace();
  await proxy.up();
  expect(proxy.expireWatches()).toBe(1);
  await caughtUp();
  await expect.poll(() => statuses).toEqual(new Set(['live']));
});

test('lists again after a 410 status, and when a page has expired', async () => {
  const { proxy, replace, caughtUp, lists } = await setUp({ watchSeconds: 1, pageSize: 1 });
  const pageExpired = proxy.once(({ query }) => Boolean(query.continue), { type: 'status', code: 410 });
  await replace();
  proxy.once({ watch: true }, { type: 'status', code: 410 });
  await pageExpired.hit;
  await expect.poll(lists).toBe(3);
  await caughtUp();
});

test('resumes a quiet watch that the server ends, without a list', async () => {
  const { proxy, replace, caughtUp, statuses, lists } = await setUp({ watchSeconds: 1 });
  await expect.poll(() => proxy.requests.filter(({ watch }) => watch).length).toBeGreaterThan(1);
  await replace();
  await caughtUp();
  await expect.poll(() => [lists(), statuses]).toEqual([1, new Set(['live'])]);
});

test('is stale while it is throttled, and then resumes without a list', async () => {
  const { proxy, look, replace, caughtUp, lists } = await setUp({ watchSeconds: 1 });
  const throttle = proxy.always({ watch: true }, { type: 'status', code: 429, retryAfterSeconds: 1 });
  await expect
    .poll(look)
    .toMatchObject({ status: 'stale', reason: expect.stringContaining('429'), names: ['old'] });
  await replace();
  throttle.clear();
  await caughtUp();
  expect(lists()).toBe(1);
});

test('notices a silent connection, and dates its data from before the silence', async () => {
  const { proxy, look, replace, caughtUp } = await setUp({
    watchSeconds: 1,
    watchGraceMs: 1000,
    connectMs: 2000,
  });
  proxy.silence();
  await replace();
  await expect.poll(look).toMatchObject({ status: 'stale', names: ['old'] });
  const { since, reason } = (await look()) as { since: string; reason: string };
  expect(reason).toBe(`Cannot reach ${proxy.url}: no answer for 2 s.`);
  expect(Date.now() - Date.parse(since)).toBeGreaterThan(1900);
  await expect.poll(() => proxy.requests.map(({ path }) => path)).toContain('/version');
  await proxy.up();
  await caughtUp();
});

test('keeps its data through a restart of the API server', async () => {
  const { sandbox, look, replace, caughtUp, statuses } = await setUp({ retryMs: 1000 }, { direct: true });
  const stale = {
    status: 'stale',
    since: expect.any(String),
    reason: expect.stringContaining('connection refused'),
  };
  await sandbox.restartApiServer({
    whileDown: () => expect.poll(look).toEqual({ ...stale, names: ['old'] }),
  });
  await replace();
  await caughtUp();
  await expect.poll(() => statuses).toEqual(new Set(['stale', 'live']));
});

test('does not believe the first 403 of a server that has just come back', async () => {
  const { proxy, look, replace, caughtUp, statuses } = await setUp({ retryMs: 3000 });
  await proxy.down();
  await expect.poll(look).toMatchObject({ status: 'stale' });
  await replace();
  const refusal = proxy.always({}, { type: 'status', code: 403 });
  await proxy.up();
  await expect.poll(() => proxy.requests.some(({ path }) => path.endsWith('/default/configmaps'))).toBe(true);
  refusal.clear();
  await caughtUp();
  await expect.poll(() => statuses).toEqual(new Set(['stale', 'live']));
});
