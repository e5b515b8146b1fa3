import { expect, it, onTestFinished } from 'vitest';
import type { Change } from '@/lib/api/changes';
import { SIMULATE } from '@/sandbox/annotations';
import { waitFor } from '@/sandbox/wait';
import type { Stored } from '@/testing/admin-client';
import { openProxy } from '@/testing/connection';
import { messages, scratchGroup } from '@/testing/console';
import {
  annotateMachine,
  getGroup,
  machinesOf,
  patchGroup,
  providerFault,
  waitForReady,
} from '@/testing/groups';
import { openNodes } from '@/testing/node-console';
import { sharedSandbox, type TestSandbox } from '@/testing/sandbox';

const MARK = 'cluster.x-k8s.io/delete-machine';
const names = (objects: Stored[]) => objects.map(({ metadata }) => metadata.name);
const marked = (machines: Stored[]) => names(machines.filter(({ metadata }) => metadata.annotations?.[MARK]));
const shrink = (...nodes: string[]): Change => ({ type: 'remove-and-shrink', nodes });
const replace = (...nodes: string[]): Change => ({ type: 'replace-machines', nodes });

async function readyGroup(sandbox: TestSandbox, replicas: number, options = {}) {
  const group = await scratchGroup(sandbox, { replicas, ...options });
  return { group, nodes: names(await waitForReady(sandbox, group)) };
}

it.each(['v1beta2', 'v1beta1'] as const)(
  'removes the very machine, once, and replaces another in %s',
  async (flavour) => {
    const sandbox = await sharedSandbox(flavour);
    // Left to itself, Cluster API would take the first by name.
    const {
      group,
      nodes: [kept = '', chosen = ''],
    } = await readyGroup(sandbox, 2);
    const app = openNodes(sandbox);
    // A real controller's cache of Machines can lag behind that of their owners.
    const lag = {
      [SIMULATE.markUnseenUntil]: new Date(
        Date.now() + (flavour === 'v1beta2' ? 6_000 : 2_000),
      ).toISOString(),
    };
    await annotateMachine(sandbox, chosen, lag);
    const review = await app.save(shrink(chosen));
    expect(review.effects).toMatchObject([{ removed: 1, certain: true, going: [{ name: chosen }] }]);
    expect(review.commands).toMatch(/delete-machine.*\nuntil .*observedGeneration.*\n.*replicas/);
    expect(await app.apply(shrink(chosen), review)).toMatchObject({ status: 'applied' });
    expect(names(await waitForReady(sandbox, group))).toEqual([kept]);

    const replaced = await app.save(replace(kept));
    expect(replaced.effects).toMatchObject([{ replaced: 1, removed: 0 }]);
    const successors = names(await waitForReady(sandbox, group));
    expect(successors).toHaveLength(1);
    expect(successors).not.toContain(kept);

    await sandbox.management.delete(group.template.apiVersion, group.template.kind, group.template.name);
    expect(await app.refusal(replace(...successors))).toContain('no new machine could be made');
  },
);

it.each(['v1beta2', 'v1beta1'] as const)(
  'shrinks a ClusterClass group in its topology in %s',
  async (flavour) => {
    const sandbox = await sharedSandbox(flavour, 'clusterclass');
    const core = `cluster.x-k8s.io/${flavour}`;
    const path = '/spec/topology/workers/machineDeployments/0';
    const edit = (...operations: object[]) =>
      sandbox.management.patch(core, 'Cluster', sandbox.cluster.name, operations);
    const labelSelector = 'topology.cluster.x-k8s.io/deployment-name=shrinking';
    const made = () => sandbox.management.list(core, 'MachineDeployment', { labelSelector });
    await edit({ op: 'add', path, value: { name: 'shrinking', class: 'worker', replicas: 2 } });
    onTestFinished(async () => {
      await edit({ op: 'remove', path });
      await waitFor('the group to go', async () => (await made()).length === 0);
    });
    await expect.poll(made).toHaveLength(1);
    const [name = ''] = names(await made());
    const [kept, chosen = ''] = names(await waitForReady(sandbox, name));

    await openNodes(sandbox).save(shrink(chosen));
    await expect.poll(async () => names(await machinesOf(sandbox, name))).toEqual([kept]);
    const cluster = await sandbox.management.get(core, 'Cluster', sandbox.cluster.name);
    expect(cluster.spec.topology.workers.machineDeployments[0].replicas).toBe(1);
  },
);

it('refuses whenever another machine could go, and leaves no mark on a survivor', async () => {
  const sandbox = await sharedSandbox();
  const { group, nodes } = await readyGroup(sandbox, 2);
  const [first = '', second = ''] = nodes;
  const proxy = await openProxy(sandbox.kubeconfigs.management);
  const app = openNodes(sandbox, { kubeconfig: proxy.kubeconfig });
  const annotateGroup = (annotations: object) => patchGroup(sandbox, group, { metadata: { annotations } });

  await annotateMachine(sandbox, first, { [MARK]: 'yes' });
  expect(await app.refusal(shrink(second))).toContain(`${first} could go instead`);
  await annotateMachine(sandbox, first, { [MARK]: null });

  const size = 'cluster.x-k8s.io/cluster-api-autoscaler-node-group';
  await annotateGroup({ [`${size}-min-size`]: '1', [`${size}-max-size`]: '3' });
  expect(await app.refusal(shrink(second))).toContain('The autoscaler owns its count');
  await annotateGroup({
    [`${size}-min-size`]: null,
    [`${size}-max-size`]: null,
    'cluster.x-k8s.io/paused': '',
  });
  expect(await app.refusal(shrink(second))).toContain('paused');
  await annotateGroup({ 'cluster.x-k8s.io/paused': null });

  // A rollout starts after the machine has been marked, and before the count is lowered.
  await patchGroup(sandbox, group, providerFault({ hold: 'joining' }));
  await waitForReady(sandbox, group);
  const review = await app.preview(shrink(second));
  const roll = async () => {
    await patchGroup(sandbox, group, { spec: { template: { spec: { failureDomain: 'zone-b' } } } });
    await expect.poll(() => machinesOf(sandbox, group)).toHaveLength(3);
  };
  const { hit } = proxy.once({ mutates: true, path: '/machinedeployments/' }, { type: 'before', run: roll });
  expect(await app.apply(shrink(second), review)).toMatchObject({ status: 'reviewed' });
  await hit;

  const machines = await machinesOf(sandbox, group);
  const fresh = names(machines).find((name) => !nodes.includes(name)) ?? '';
  expect(await app.refusal(shrink(fresh))).toContain('a lower count may shrink the old MachineSet first');
  expect(marked(machines)).toEqual([]);
  expect((await getGroup(sandbox, group)).spec.replicas).toBe(2);
});

it('releases the chosen Shturval host', async () => {
  const sandbox = await sharedSandbox();
  const apiVersion = 'infrastructure.cluster.x-k8s.io/v1beta1';
  const spec = { hostSelector: { matchLabels: { role: 'worker' } } };
  const {
    nodes: [kept, chosen = ''],
  } = await readyGroup(sandbox, 2, { template: { apiVersion, kind: 'ShturvalMachineTemplate', spec } });
  const review = await openNodes(sandbox).save(shrink(chosen));
  expect(messages(review.notes)).toContain('host is released');
  const claims = async () =>
    (await sandbox.management.list(apiVersion, 'ShturvalHost')).flatMap(
      ({ status }) => status?.linkedmachine?.name ?? [],
    );
  await expect.poll(claims).toEqual([kept]);
});

it('does not report a shrink when something else has replaced the machine since the review', async () => {
  const sandbox = await sharedSandbox();
  const { group, nodes } = await readyGroup(sandbox, 2);
  const app = openNodes(sandbox);
  const review = await app.preview(shrink(nodes[1]));
  await app.save(replace(nodes[1]));
  expect(await app.apply(shrink(nodes[1]), review)).toMatchObject({ status: 'reviewed' });
  expect((await getGroup(sandbox, group)).spec.replicas).toBe(2);
});

it('keeps the count, and takes the mark back, when Cluster API does not confirm that it has seen the mark', async () => {
  const sandbox = await sharedSandbox();
  const { group, nodes } = await readyGroup(sandbox, 2);
  const app = openNodes(sandbox);
  const review = await app.preview(shrink(nodes[1]));
  await annotateMachine(sandbox, nodes[1], { 'cluster.x-k8s.io/paused': '' });
  expect(await app.apply(shrink(nodes[1]), review)).toEqual({
    status: 'failed',
    message: expect.stringContaining(`has seen the change to Machine ${nodes[1]}`),
    standing: [],
  });
  const machines = await machinesOf(sandbox, group);
  expect([names(machines), marked(machines)]).toEqual([nodes, []]);
  expect(machines[1].spec.deletion.nodeDeletionTimeoutSeconds).toBe(10);
  expect((await getGroup(sandbox, group)).spec.replicas).toBe(2);
});

it('refuses to remove the last control plane machine, or two of three, and sends no write', async () => {
  const sandbox = await sharedSandbox();
  const proxy = await openProxy(sandbox.kubeconfigs.management);
  const machinesIn = async (namespace: string, labelSelector: string) =>
    names(await sandbox.management.list('cluster.x-k8s.io/v1beta2', 'Machine', { namespace, labelSelector }));
  const [only = ''] = await machinesIn('management', 'cluster.x-k8s.io/control-plane');
  const [worker = ''] = await machinesIn('management', '!cluster.x-k8s.io/control-plane');
  const small = openNodes(sandbox, {
    kubeconfig: proxy.kubeconfig,
    cluster: { namespace: 'management', name: 'management' },
  });
  const toZero = await small.edit('management-control-plane', { replicas: 0 });
  for (const change of [replace(only), replace(worker, only), shrink(only), shrink(worker, only), toZero]) {
    const review = await small.preview(change);
    expect(messages(review.blockers)).toContain('would lose its only etcd member');
    expect(await small.apply(change, review)).toMatchObject({ status: 'reviewed' });
  }

  const [one = '', two = ''] = await machinesIn('fleet', 'cluster.x-k8s.io/control-plane');
  const large = openNodes(sandbox, { kubeconfig: proxy.kubeconfig });
  expect(await large.refusal(replace(one))).toBe('');
  expect(await large.refusal(replace(one, two))).toContain('etcd would lose its quorum');
  expect(await large.refusal(shrink(one))).toContain('odd number');
  expect(proxy.requests.filter(({ mutates, path }) => mutates && !path.endsWith('reviews'))).toEqual([]);
});
