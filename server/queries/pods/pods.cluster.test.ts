import fc from 'fast-check';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { LOCAL_CLUSTER, type ClusterRef } from '@/lib/kube/cluster-ref';
import { SIMULATE } from '@/sandbox/annotations';
import type { Json } from '@/testing/admin-client';
import { openConsole } from '@/testing/console';
import { podCase, podOf } from '@/testing/pod-cases';
import { runPod } from '@/testing/pods';
import { sharedSandbox, type TestSandbox } from '@/testing/sandbox';
import { listEvents } from '@/server/queries/activity/events';
import { showPodCause } from './cause';
import { listPodChoices, listPods, summarisePods } from './pods';
import { eventQuerySchema } from '@/lib/features/activity/queries';
import { podQuerySchema, podChoiceQuerySchema } from '@/lib/features/pods/queries';

const PODS = '/api/v1/namespaces/default/pods';
const YEAR_MS = 365 * 24 * 3600 * 1000;

let sandbox: TestSandbox;
beforeAll(async () => void (sandbox = await sharedSandbox()));

async function openPods(kubeconfig?: string, cluster: ClusterRef = sandbox.cluster) {
  const { session } = openConsole(sandbox, { kubeconfig });
  const list = (query = {}) => listPods(session, cluster, podQuerySchema.parse(query));
  await expect.poll(async () => (await list()).state).not.toBe('loading');
  return { session, cluster, list };
}

test("our columns equal the API server's own table for 300 generated pods", async () => {
  const { workload } = sandbox;
  const pods = fc
    .sample(podCase, { seed: 5, numRuns: 300 })
    .map((each, index) => podOf(`generated-${index}`, each));
  const inTurns = async (act: (each: (typeof pods)[number], path: string) => Promise<unknown>) => {
    for (let start = 0; start < pods.length; start += 20)
      await Promise.all(
        pods.slice(start, start + 20).map((each) => act(each, `${PODS}/${each.pod.metadata.name}`)),
      );
  };
  onTestFinished(() =>
    inTurns(({ deleted }, path) =>
      deleted
        ? workload.raw('PATCH', path, { metadata: { finalizers: null } })
        : workload.raw('DELETE', path),
    ),
  );
  await inTurns(async ({ pod, status, deleted }, path) => {
    await workload.raw('POST', PODS, pod);
    await workload.raw('PATCH', `${path}/status`, { status });
    if (deleted) await workload.raw('DELETE', path);
  });

  const { session, cluster, list } = await openPods();
  const client = session.fleet.workload(cluster).api.as(session.caller);
  const headers = { accept: 'application/json;as=Table;v=v1;g=meta.k8s.io' };
  let theirs: string[][] = [];
  const differing = async () => {
    const { body }: Json = await client.request({ method: 'GET', path: PODS, headers });
    theirs = body.rows
      .map(({ cells }: Json) => cells.slice(0, 4))
      .filter(([name]: string[]) => name?.startsWith('generated-'));
    const ours = (await list({ namespace: 'default' })).items.map((row) => {
      const years =
        row.restarts &&
        row.lastRestartAt &&
        Math.floor((Date.now() - Date.parse(row.lastRestartAt)) / YEAR_MS);
      return [
        row.name,
        `${row.readyContainers}/${row.containers}`,
        row.status,
        `${row.restarts}${years ? ` (${years}y ago)` : ''}`,
      ];
    });
    return theirs
      .map((cells) => ({
        theirs: cells.join(' '),
        ours: ours.find(([name]) => name === cells[0])?.join(' '),
      }))
      .filter((row) => row.theirs !== row.ours);
  };
  // Kubernetes itself fails the deleted ones after a while, so the two readings can be a moment apart.
  await expect.poll(differing, { timeout: 20_000 }).toEqual([]);
  expect(theirs).toHaveLength(300);
  expect(theirs.map(([, , status]) => status)).toEqual(
    expect.arrayContaining([
      'Running',
      'Completed',
      'NotReady',
      'Evicted',
      'Unknown',
      'SchedulingGated',
      'OOMKilled',
      'ExitCode:137',
      'Signal:9',
      'Init:0/2',
      'Init:1/2',
      'Init:CrashLoopBackOff',
    ]),
  );
});

test('the server filters, searches, sorts and pages', async () => {
  const { session, cluster, list } = await openPods();
  const parents = async (query: object) =>
    (await list(query)).items.map(({ parent }) => `${parent?.kind} ${parent?.name}`);

  await expect
    .poll(() => parents({ namespace: 'shop', qos: ' guaranteed ' }))
    .toEqual(Array(3).fill('Deployment payments'));
  expect(await parents({ status: 'CrashLoopBackOff', namespace: 'shop' })).toEqual([
    'Deployment recommendations',
  ]);
  expect(await parents({ health: 'completed', namespace: 'shop' })).toEqual(['Job migrate-schema']);
  expect(await parents({ health: 'not-running', namespace: 'shop' })).toEqual([
    'Deployment recommendations',
    'Job migrate-schema',
  ]);
  expect(await parents({ q: 'POSTGRES' })).toEqual(Array(2).fill('StatefulSet postgres'));
  const names = (rows) => rows.map(({ namespace, name }) => `${namespace}/${name}`);
  // A search of all pods goes by blocks, and one within a namespace reads every pod.
  for (const q of ['pay', 'ments-', 'shop/pay', 'default-', 'completed']) {
    const inShop = names((await list({ q, namespace: 'shop' })).items);
    expect(inShop.length, q).toBeGreaterThan(0);
    expect(names((await list({ q })).items).filter((name) => name.startsWith('shop/'))).toEqual(inShop);
  }
  expect((await parents({ namespace: 'shop', sort: '-restarts' }))[0]).toBe('Deployment recommendations');

  const shop = await list({ namespace: 'shop' });
  expect(await list({ namespace: 'shop', offset: 4, limit: 3 })).toMatchObject({
    items: shop.items.slice(4, 7),
    total: shop.total,
  });

  // All pods are kept in blocks by namespace, and a page reads only those that it needs.
  const all = await list({});
  const across = all.items.findIndex(({ namespace }) => namespace === 'shop') - 1;
  const page = await list({ offset: across, limit: 3 });
  expect([names(page.items), page.total]).toEqual([
    names(all.items.slice(across, across + 3)),
    all.items.length,
  ]);

  const machines = await sandbox.management.list('cluster.x-k8s.io/v1beta2', 'Machine', {
    labelSelector: 'cluster.x-k8s.io/deployment-name=infra',
  });
  const nodes = machines.map(({ metadata }) => metadata.name);
  expect((await list({ group: 'infra', q: 'kube-proxy' })).items.map(({ node }) => node).sort()).toEqual(
    nodes,
  );
  const onNode = await sandbox.workload.list('v1', 'Pod', {
    namespace: '',
    fieldSelector: `spec.nodeName=${nodes[0]}`,
  });
  expect((await list({ node: nodes[0] })).total).toBe(onNode.length);

  const choices = await listPodChoices(
    session,
    cluster,
    podChoiceQuerySchema.parse({ field: 'status', namespace: 'shop', status: 'Running' }),
  );
  expect(choices.items.map(({ name }) => name)).toEqual(['Completed', 'CrashLoopBackOff', 'Running']);
  await expect(list({ sort: 'colour' })).rejects.toThrow('Use one of name');
});

test('the cause of a crash has its exit code, its events and the end of its log', async () => {
  const { session, cluster, list } = await openPods();
  const log = Array.from({ length: 60 }, (_, line) => `\u001b[31mline ${line}\u001b[0m`).join('\n');
  const node = (await list({ q: 'kube-proxy', group: 'infra' })).items[0]?.node ?? '';
  const { metadata } = await runPod(sandbox.workload, node, { [SIMULATE.pod]: 'crash', [SIMULATE.log]: log });
  onTestFinished(() => sandbox.workload.delete('v1', 'Pod', metadata.name));

  const cause = await showPodCause(session, cluster, { namespace: 'default', pod: metadata.name });
  expect(cause.containers).toMatchObject([
    {
      state: { reason: 'CrashLoopBackOff' },
      exit: { code: 1 },
      log: { text: expect.stringMatching(/^line 20\n[^]*\nline 59$/) },
    },
  ]);
  const events = (uid?: string) =>
    listEvents(session, cluster, eventQuerySchema.parse({ kind: 'Pod', ...metadata, uid }));
  await expect
    .poll(async () => (await events(cause.uid)).items)
    .toMatchObject([{ reason: 'BackOff', warning: true }]);
  expect((await events('of-a-namesake')).total).toBe(0);
  await expect(showPodCause(session, cluster, { namespace: 'default', pod: 'gone' })).rejects.toThrow(
    'does not exist',
  );
});

test('pods that may not be listed are unknown, not none', async () => {
  const { kubeconfig } = await sandbox.createIdentity({});
  const { session, cluster, list } = await openPods(kubeconfig, LOCAL_CLUSTER);
  expect(await list()).toMatchObject({
    total: null,
    state: 'forbidden',
    reason: expect.stringContaining('pods'),
  });
  expect(await summarisePods(session, cluster)).toMatchObject({ counts: null, state: 'forbidden' });
});
