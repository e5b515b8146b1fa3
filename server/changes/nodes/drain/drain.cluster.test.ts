import { beforeAll, expect, it } from 'vitest';
import type { Change } from '@/lib/api/changes';
import { LOCAL_CLUSTER } from '@/lib/kube/cluster-ref';
import { readNode } from '@/server/queries/nodes/node';
import { messages } from '@/testing/console';
import { openNodes, openProxiedNodes } from '@/testing/node-console';
import { LOCAL_DATA, SLOW_TO_STOP } from '@/testing/nodes';
import { sharedSandbox, type TestSandbox } from '@/testing/sandbox';
import { stopDrains } from './runs';

let sandbox: TestSandbox;
beforeAll(async () => void (sandbox = await sharedSandbox()));

const drain = (...nodes: string[]): Change => ({ type: 'drain-nodes', nodes, consent: { unmanaged: true } });
const EVICTION = { method: 'POST', path: '/eviction' };

it('leaves local data until the operator agrees, skips DaemonSet and mirror pods, and evicts the rest', async () => {
  const app = await openProxiedNodes(sandbox);
  const node = await app.addNode();
  const [api, cache, mirror, bare] = await Promise.all([
    app.addManagedPod(node, 'api'),
    app.addManagedPod(node, 'cache', LOCAL_DATA),
    app.addPod(node, 'mirror', { metadata: { annotations: { 'kubernetes.io/config.mirror': 'x' } } }),
    app.addPod(node, 'bare'),
  ]);
  const present = async () => (await app.podsOn(node)).map(({ metadata }) => metadata.name);
  await expect.poll(present).toContainEqual(expect.stringContaining('kube-proxy'));
  const daemons = (await present()).filter((name) => ![api, cache, mirror, bare].includes(name));

  const review = await app.save({ type: 'drain-nodes', nodes: [node] });
  expect(messages(review.warnings)).toContain(`default/${cache} would lose local data`);
  expect(review.commands).toContain(`kubectl drain ${node} --ignore-daemonsets`);
  await expect.poll(() => app.drain(node)).toMatchObject({ phase: 'incomplete', gone: 1 });
  expect((await present()).sort()).toEqual([cache, mirror, bare, ...daemons].sort());

  const agreed = review.options.find(
    (option) => option.kind === 'accept-eviction-risk' && option.params.risk === 'localData',
  )?.toggled as Change;
  await app.save(agreed);
  await expect
    .poll(() => app.drain(node))
    .toMatchObject({ phase: 'incomplete', pods: [{ name: bare, state: 'left' }] });
  await app.save(drain(node));
  await expect.poll(() => app.drain(node)).toMatchObject({ phase: 'drained' });
  expect((await present()).sort()).toEqual([mirror, ...daemons].sort());
  const onPods = app.proxy.requests.filter(({ mutates, path }) => mutates && path.includes('/pods/'));
  expect(onPods.map(({ method, path }) => `${method} ${path}`)).toEqual(
    [api, cache, bare].map((name) => `POST /api/v1/namespaces/default/pods/${name}/eviction`),
  );
});

it("Start maintenance's commands mark the node, and then drain it", async () => {
  const app = openNodes(sandbox);
  const node = await app.addNode();
  const { commands } = await app.preview({ type: 'start-maintenance', nodes: [node], reason: 'A disk' });
  expect(commands.split('\n').slice(-2)).toEqual([
    expect.stringMatching(/^kubectl patch node .*scale-down-disabled/),
    `kubectl drain ${node} --ignore-daemonsets`,
  ]);
});

it('stays draining until a slow pod is gone, and takes a selection one node at a time', async () => {
  const app = openNodes(sandbox);
  const [first, second] = await Promise.all([app.addNode(), app.addNode()]);
  const [queue, other] = await Promise.all([app.addPod(first, 'queue', SLOW_TO_STOP), app.addPod(second)]);
  await app.save(drain(first, second));

  await expect.poll(async () => (await app.pod(queue))?.metadata.deletionTimestamp).toBeDefined();
  await expect
    .poll(() => app.drain(first))
    .toMatchObject({ phase: 'draining', pods: [{ name: queue, state: 'stopping' }] });
  expect(await app.drain(second)).toMatchObject({ phase: 'queued', queue: [first, second] });
  expect((await app.node(second)).spec.unschedulable).toBe(true);
  expect((await app.pod(other))?.metadata.deletionTimestamp).toBeUndefined();
  expect(await app.refusal(drain(first))).toContain('is draining');

  await app.finish(queue);
  await expect.poll(() => app.drain(second)).toMatchObject({ phase: 'drained', gone: 1 });
  expect(await app.drain(first)).toMatchObject({ phase: 'drained', pods: [] });
});

it('shows a failed eviction as a failure, and tries again after a lost request', async () => {
  const app = await openProxiedNodes(sandbox);
  const node = await app.addNode();
  const [guarded, plain] = await Promise.all([app.addPod(node), app.addPod(node)]);
  await Promise.all([app.addBudget(guarded), app.addBudget(guarded)]);
  app.proxy.once({ ...EVICTION, path: `${plain}/eviction` }, { type: 'drop-request' });
  await app.save(drain(node));
  await expect
    .poll(() => app.drain(node))
    .toMatchObject({
      phase: 'failed',
      gone: 1,
      pods: [{ name: guarded, state: 'failed', reason: expect.stringContaining('more than one') }],
    });
});

it('names the budget that holds a pod back, and lets another replica cancel the whole drain', async () => {
  const app = openNodes(sandbox);
  const [first, second] = await Promise.all([app.addNode(), app.addNode()]);
  const [held, spared] = await Promise.all([app.addPod(first), app.addPod(second)]);
  const budget = await app.addBudget(held);
  await app.save(drain(first, second));
  await expect
    .poll(() => app.drain(first))
    .toMatchObject({ pods: [{ name: held, state: 'held', budget: budget.name }] });

  await openNodes(sandbox).save({ type: 'cancel-drain', nodes: [second] });
  await stopDrains();
  for (const node of [first, second])
    expect(await app.drain(node)).toMatchObject({ phase: 'cancelled', cancelledBy: expect.any(String) });
  for (const pod of [held, spared]) expect((await app.pod(pod))?.metadata.deletionTimestamp).toBeUndefined();
});

it('evicts nothing more from a node that is uncordoned with kubectl, and goes on to the next', async () => {
  const app = openNodes(sandbox);
  const [first, second] = await Promise.all([app.addNode(), app.addNode()]);
  const held = await app.addPod(first);
  await app.addBudget(held);
  await app.save(drain(first, second));
  await expect.poll(() => app.drain(first)).toMatchObject({ pods: [{ state: 'held' }] });
  await sandbox.workload.patch('v1', 'Node', first, { spec: { unschedulable: false } });
  await expect.poll(() => app.drain(second)).toMatchObject({ phase: 'drained' });
  expect(await app.drain(first)).toMatchObject({ phase: 'cancelled', message: 'The node was uncordoned.' });
});

it('is interrupted when the console stops or its heartbeat does, and resumes through a new review', async () => {
  const app = openNodes(sandbox);
  const node = await app.addNode();
  const budget = await app.addBudget(await app.addPod(node));
  const status = async () => (await readNode(app.session, app.cluster, { node })).row?.drain?.status;
  await app.save(drain(node));
  await expect.poll(status).toBe('draining');
  await stopDrains();
  const stopped = await app.drain(node);
  expect(stopped).toMatchObject({ phase: 'interrupted', message: 'Nodedeck was stopped.' });

  const beatAgo = (seconds: number) => {
    const record = { ...stopped, phase: 'draining', heartbeatAt: new Date(Date.now() - seconds * 1000) };
    const annotations = { 'nodedeck.dev/drain': JSON.stringify(record) };
    return sandbox.workload.patch('v1', 'Node', node, { metadata: { annotations } });
  };
  await beatAgo(0);
  await expect.poll(status).toBe('draining');
  await beatAgo(31);
  await expect.poll(status).toBe('interrupted');

  await budget.remove();
  await app.save(drain(node));
  await expect.poll(status).toBe('drained');
});

it('runs once when it is applied twice', async () => {
  const app = await openProxiedNodes(sandbox);
  const node = await app.addNode();
  await app.addPod(node);
  const change = drain(node);
  const review = await app.preview(change);
  const results = await Promise.all([app.apply(change, review), app.apply(change, review)]);
  expect(results).toMatchObject([{ status: 'applied' }, { status: 'applied' }]);
  await expect.poll(() => app.drain(node)).toMatchObject({ phase: 'drained' });
  expect(app.proxy.requests.filter(({ path }) => path.endsWith('/eviction'))).toHaveLength(1);
});

it('says that access is missing to one who may list pods in one namespace only', async () => {
  const { kubeconfig } = await sandbox.createIdentity({
    cluster: 'production',
    namespace: 'shop',
    rules: [{ apiGroups: [''], resources: ['pods'], verbs: ['list', 'watch'] }],
    clusterRules: [{ apiGroups: [''], resources: ['nodes'], verbs: ['get', 'list', 'watch', 'patch'] }],
  });
  const app = openNodes(sandbox, { kubeconfig, cluster: LOCAL_CLUSTER });
  const node = await app.addNode();
  await app.addPod(node);
  await expect
    .poll(() => readNode(app.session, LOCAL_CLUSTER, { node }))
    .toMatchObject({ sources: { pods: { state: 'partial' } }, row: { load: { requested: null } } });
  const review = await app.preview(drain(node));
  expect(messages(review.blockers)).toContain('access is missing');
  expect(await app.apply(drain(node), review)).toMatchObject({ status: 'reviewed' });
  expect((await app.node(node)).spec.unschedulable).toBeUndefined();
});

it('goes on after a 500 on the list of pods, and after one on an eviction', async () => {
  const app = await openProxiedNodes(sandbox);
  const node = await app.addNode();
  await app.addPod(node);
  const eviction = app.proxy.once(EVICTION, { type: 'status', code: 500 });
  await app.save(drain(node));
  await eviction.hit;
  await app.proxy.once(({ query }) => query.fieldSelector === `spec.nodeName=${node}`, {
    type: 'status',
    code: 500,
  }).hit;
  await expect.poll(() => app.drain(node)).toMatchObject({ phase: 'drained', gone: 1 });
});
