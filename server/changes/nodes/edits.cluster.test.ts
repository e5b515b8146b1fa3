import { beforeAll, expect, it } from 'vitest';
import type { Change } from '@/lib/api/changes';
import { readNode } from '@/server/queries/nodes/node';
import { listUnidentified } from '@/server/queries/nodes/unidentified';
import type { Json } from '@/testing/admin-client';
import { openProxy } from '@/testing/connection';
import { EVERYTHING, messages, scratchGroup } from '@/testing/console';
import { annotateMachine, machinesOf, setNodeReady, waitForReady } from '@/testing/groups';
import { openNodes, openProxiedNodes } from '@/testing/node-console';
import { FENCE } from '@/testing/nodes';
import { sharedSandbox, type TestSandbox } from '@/testing/sandbox';

let sandbox: TestSandbox;
beforeAll(async () => void (sandbox = await sharedSandbox()));

const SKIP = 'cluster.x-k8s.io/skip-remediation';
const NO_SCALE_DOWN = 'cluster-autoscaler.kubernetes.io/scale-down-disabled';

it('keeps a taint that a controller adds, even between the read and the write', async () => {
  const app = await openProxiedNodes(sandbox);
  const node = await app.addNode();
  const addTaint = (value: object) =>
    sandbox.workload.patch('v1', 'Node', node, [{ op: 'add', path: '/spec/taints/-', value }]);
  const team = { key: 'team', value: 'a', effect: 'NoSchedule' } as const;
  const fence = { key: FENCE.key, effect: 'NoSchedule' } as const;
  const change: Change = {
    type: 'edit-node',
    node,
    from: { taints: [fence] },
    to: { taints: [fence, team] },
  };
  const review = await app.preview(change);
  const maint = { key: 'maint', value: 'true', effect: 'NoExecute', timeAdded: '2020-01-01T00:00:00Z' };
  app.proxy.once({ method: 'PATCH', mutates: true }, { type: 'before', run: () => addTaint(maint) });
  expect(await app.apply(change, review)).toMatchObject({ status: 'applied' });
  expect((await app.node(node)).spec.taints).toEqual(expect.arrayContaining([FENCE, maint, team]));
});

it('shows both values when someone changed the same label, and refuses a bad one', async () => {
  const app = openNodes(sandbox);
  const node = await app.addNode('node', { metadata: { labels: { disk: 'nvme', rack: '1', old: 'x' } } });
  const edit = (labels: Record<string, string>): Change => ({
    type: 'edit-node',
    node,
    from: { labels: { disk: 'hdd', old: 'x' } },
    to: { labels },
  });
  const { conflicts, override } = await app.preview(edit({ disk: 'ssd' }));
  expect(conflicts).toEqual([{ label: 'Label disk', opened: 'hdd', theirs: 'nvme', mine: 'ssd' }]);
  await app.save(override as Change);
  expect((await app.node(node)).metadata.labels).toEqual({
    'kubernetes.io/hostname': node,
    disk: 'ssd',
    rack: '1',
  });
  expect(await app.refusal(edit({ disk: 'hdd', 'two words': '' }))).toContain(
    '"two words" is not a valid name',
  );
});

it('holds off the health check and the autoscaler during maintenance, and takes back only what it added', async () => {
  const labels = { 'node-role.kubernetes.io/batch': '' };
  const group = await scratchGroup(sandbox, {
    replicas: 2,
    patch: { spec: { template: { metadata: { labels } } } },
  });
  const nodes = (await waitForReady(sandbox, group)).map(({ metadata }) => metadata.name);
  const [plain = '', special = ''] = nodes;
  await annotateMachine(sandbox, special, { [SKIP]: 'theirs' });
  await sandbox.workload.patch('v1', 'Node', special, {
    metadata: { annotations: { [NO_SCALE_DOWN]: 'true' } },
    spec: { unschedulable: true },
  });
  const app = openNodes(sandbox);
  const marks = async () =>
    Promise.all(
      (await machinesOf(sandbox, group)).map(async ({ metadata: { name, annotations } }) => {
        const { metadata, spec } = await app.node(name);
        return [annotations?.[SKIP], metadata.annotations?.[NO_SCALE_DOWN], spec.unschedulable];
      }),
    );
  const before = await marks();
  expect((await readNode(app.session, app.cluster, { node: plain })).origins.labels).toEqual({
    'node-role.kubernetes.io/batch': 'always',
  });

  await app.save({ type: 'start-maintenance', nodes, reason: ' New disk ' });
  expect(await marks()).toEqual([['nodedeck.dev/maintenance', 'true', true], before[1]]);
  expect(await app.maintenance(plain)).toMatchObject({
    version: 1,
    by: expect.stringContaining('admin'),
    reason: 'New disk',
  });
  await expect.poll(() => app.drain(special)).toMatchObject({ phase: 'drained' });
  expect(await app.refusal({ type: 'uncordon-nodes', nodes: [plain] })).toContain('Use End maintenance');

  await app.save({ type: 'end-maintenance', nodes });
  expect(await marks()).toEqual(before);
  expect([await app.maintenance(plain), await app.drain(plain)]).toEqual([null, null]);
});

it('offers and deletes only the node that no Machine accounts for', async () => {
  const [machine] = await waitForReady(sandbox, await scratchGroup(sandbox, { replicas: 1 }));
  const owned = machine?.metadata.name ?? '';
  const app = openNodes(sandbox);
  const notReady = { status: { conditions: [{ type: 'Ready', status: 'False' }] } };
  const [left, ...others] = await Promise.all([
    app.addNode('left', { ...notReady, spec: { providerID: 'vsphere://gone' } }),
    app.addNode('joining', {
      spec: { taints: [FENCE, { key: 'node.cluster.x-k8s.io/uninitialized', effect: 'NoSchedule' }] },
    }),
    app.addNode('pooled', { metadata: { annotations: { 'cluster.x-k8s.io/owner-kind': 'MachinePool' } } }),
    app.addNode('managed', { metadata: { labels: { 'eks.amazonaws.com/nodegroup': 'a' } } }),
  ]);
  await setNodeReady(sandbox, owned, 'False');
  const pod = await app.addPod(left);
  const offered = async ({ session, cluster } = app) =>
    (await listUnidentified(session, cluster, EVERYTHING)).items.map(({ name }: Json) => name);
  await expect.poll(offered).toEqual([left, 'legacy-worker-01']);

  const remove = (node: string): Change => ({ type: 'delete-unidentified-nodes', nodes: [node] });
  for (const node of [owned, ...others])
    expect(await app.refusal(remove(node))).toContain('is not unidentified');

  const proxy = await openProxy(sandbox.kubeconfigs.management);
  proxy.always({ path: /\/machines$/ }, { type: 'status', code: 403 });
  const cutOff = openNodes(sandbox, { kubeconfig: proxy.kubeconfig });
  const review = await app.preview(remove(left));
  await expect
    .poll(() => listUnidentified(cutOff.session, cutOff.cluster, EVERYTHING))
    .toMatchObject({
      state: 'forbidden',
      items: [],
      total: null,
    });
  expect(await cutOff.apply(remove(left), review)).toMatchObject({ status: 'failed' });

  expect(review.fields[0]?.before).toContain(`default/${pod}`);
  expect(messages(review.warnings)).toContain('a live kubelet will register again');
  await app.save(remove(left));
  expect(await sandbox.workload.find('v1', 'Node', left)).toBeUndefined();
});

it('checks again at apply that a node is unidentified, and spares a live control plane node', async () => {
  const app = openNodes(sandbox);
  const node = await app.addNode();
  const change: Change = { type: 'delete-unidentified-nodes', nodes: [node] };
  const review = await app.preview(change);
  expect(review.blockers).toEqual([]);
  await sandbox.workload.patch('v1', 'Node', node, {
    metadata: { labels: { 'node-role.kubernetes.io/control-plane': '' } },
  });
  expect(await app.apply(change, review)).toMatchObject({
    status: 'reviewed',
    review: { blockers: [{ message: expect.stringContaining('quorum') }] },
  });
  expect((await app.node(node)).metadata.deletionTimestamp).toBeUndefined();
});
