// Two operators apply at the same moment, each through a console of their own and over a slow link.
import { setTimeout as sleep } from 'node:timers/promises';
import { intersection, without } from 'es-toolkit';
import { expect, onTestFinished, test } from 'vitest';
import { LOCAL_CLUSTER } from '@/lib/kube/cluster-ref';
import { openProxy } from '@/testing/connection';
import { openConsole, scratchGroup } from '@/testing/console';
import {
  currentTemplate,
  getGroup,
  machineNames,
  machinesOf,
  patchGroup,
  waitForReady,
} from '@/testing/groups';
import { idleCluster } from '@/testing/idle-cluster';
import { yamlEdit } from '@/testing/resources';
import { sharedSandbox, startTestSandbox } from '@/testing/sandbox';
import { LOCK_NAME } from './lock';
import { stopDrains } from './nodes/drain/runs';

const EVERY_FAULT = !!process.env.NODEDECK_FAULTS;
const MARK = 'cluster.x-k8s.io/delete-machine';

/** Long enough for both to have planned before either has written. */
const SLOW_MS = 700;

async function slowConsole(sandbox) {
  const proxy = await openProxy(sandbox.kubeconfigs.management);
  proxy.always({ mutates: true }, { type: 'before', run: () => sleep(SLOW_MS) });
  return { ...openConsole(sandbox, { kubeconfig: proxy.kubeconfig }), proxy };
}

/** Both reviews are made first, and neither has a blocker. Resolves to the two statuses. */
async function race(sandbox, ...changes) {
  const consoles = await Promise.all(changes.map(() => slowConsole(sandbox)));
  const reviews = await Promise.all(changes.map((change, index) => consoles[index].preview(change)));
  expect(reviews.flatMap(({ blockers }) => blockers)).toEqual([]);
  const results = await Promise.all(
    changes.map((change, index) => consoles[index].apply(change, reviews[index])),
  );
  return results.map(({ status, standing }) => (standing?.length === 0 ? 'refused' : status));
}

const replace = (node) => ({ type: 'replace-machines', nodes: [node] });
const shrink = (node) => ({ type: 'remove-and-shrink', nodes: [node] });

test('of two members of a control plane of three, only one is replaced', async () => {
  const sandbox = await startTestSandbox();
  onTestFinished(() => sandbox.stop());
  const members = () =>
    sandbox.management.list('cluster.x-k8s.io/v1beta2', 'Machine', {
      labelSelector: 'cluster.x-k8s.io/control-plane',
    });
  const names = (await members()).map(({ metadata }) => metadata.name);
  const annotations = { 'pre-drain.delete.hook.machine.cluster.x-k8s.io/test': 'hold' };
  for (const name of names)
    await sandbox.management.patch('cluster.x-k8s.io/v1beta2', 'Machine', name, {
      metadata: { annotations },
    });

  expect((await race(sandbox, replace(names[0]), replace(names[1]))).sort()).toEqual(['applied', 'reviewed']);
  expect((await members()).filter(({ metadata }) => metadata.deletionTimestamp)).toHaveLength(1);
});

test('two of Remove and shrink take one machine for each that reports success, and leave no mark', async () => {
  const sandbox = await sharedSandbox();
  const group = await scratchGroup(sandbox, { replicas: 4 });
  const names = (await waitForReady(sandbox, group)).map(({ metadata }) => metadata.name);
  const statuses = await race(sandbox, shrink(names[0]), shrink(names[1]));
  expect(statuses).toContain('applied');
  const left = names.filter((_, index) => statuses[index] !== 'applied');
  await expect.poll(() => machineNames(sandbox, group)).toEqual(left);
  expect((await getGroup(sandbox, group)).spec.replicas).toBe(left.length);
  for (const { metadata } of await machinesOf(sandbox, group))
    expect(metadata.annotations ?? {}).not.toHaveProperty([MARK]);
});

test('a template is not deleted while a group is being pointed at it', async () => {
  const sandbox = await sharedSandbox();
  const [group, spare] = [await scratchGroup(sandbox), await scratchGroup(sandbox)];
  const pointAt = (name) => ({ spec: { template: { spec: { infrastructureRef: { name } } } } });
  await patchGroup(sandbox, spare, pointAt(group.template.name));
  const { management } = sandbox;
  const sets = () =>
    management.list(group.apiVersion, 'MachineSet', {
      labelSelector: `cluster.x-k8s.io/deployment-name=${spare.name}`,
    });
  await expect
    .poll(async () => (await sets()).map(({ spec }) => spec.template.spec.infrastructureRef.name))
    .toEqual([group.template.name]);
  const { apiVersion, kind, name } = spare.template;
  const repoint = await yamlEdit(
    openConsole(sandbox),
    group,
    (object) => (object.spec.template.spec.infrastructureRef.name = name),
  );

  const statuses = await race(sandbox, { type: 'delete-templates', templates: [{ kind, name }] }, repoint);
  expect(statuses.filter((status) => status === 'applied')).toHaveLength(1);
  const used = (await getGroup(sandbox, group)).spec.template.spec.infrastructureRef.name;
  expect(await management.find(apiVersion, kind, used)).toBeDefined();
});

test('of the last two worker groups, the second is not deleted without its warning', async () => {
  const sandbox = await sharedSandbox();
  const { cluster, remove } = await idleCluster(sandbox);
  onTestFinished(remove);
  await openConsole(sandbox, { cluster }).save({
    type: 'create-group',
    name: 'other',
    origin: {},
    settings: {},
  });
  const deletions = ['default', 'other'].map((name) => ({ type: 'delete-group', group: { name } }));
  expect((await race({ ...sandbox, cluster }, ...deletions)).sort()).toEqual(['applied', 'reviewed']);
  expect(
    await sandbox.management.list('cluster.x-k8s.io/v1beta2', 'MachineDeployment', cluster),
  ).toHaveLength(1);
});

test.runIf(EVERY_FAULT)(
  'a pool is not resumed at a higher maxUnavailable than its review showed',
  async () => {
    const sandbox = await startTestSandbox({ scenario: 'openshift', clusters: 'management' });
    onTestFinished(() => sandbox.stop());
    const local = { ...sandbox, cluster: LOCAL_CLUSTER };
    const pool = () =>
      sandbox.management.get('machineconfiguration.openshift.io/v1', 'MachineConfigPool', 'worker');
    const configure = (from, to) => ({ type: 'configure-pool', pool: 'worker', from, to });
    const app = openConsole(local);
    await app.save(configure({ paused: false }, { paused: true }));
    const selector = { 'pools.operator.machineconfiguration.openshift.io/worker': '' };
    const to = { selector, kubelet: { maxPods: 100 }, autoSizingReserved: false };
    await app.save({ type: 'save-kubelet-config', name: 'pods', from: null, to });
    await expect.poll(async () => (await pool()).status.updatedMachineCount).toBe(0);

    const statuses = await race(
      local,
      configure({ paused: true }, { paused: false }),
      configure({ maxUnavailable: (await pool()).spec.maxUnavailable ?? null }, { maxUnavailable: 3 }),
    );
    expect(statuses.sort()).toEqual(['applied', 'reviewed']);
  },
);

/** What each destructive change makes of a group. `kept` are the first machines that are left, by their position. */
const DESTRUCTIVE = {
  Replace: {
    change: ({ nodes }, at) => replace(nodes[at]),
    result: (group, at) => ({ ...group, kept: without(group.kept, at) }),
  },
  'Remove and shrink': {
    change: ({ nodes }, at) => shrink(nodes[at]),
    result: (group, at) => ({ ...group, replicas: group.replicas - 1, kept: without(group.kept, at) }),
  },
  Drain: {
    change: ({ nodes }, at) => ({ type: 'drain-nodes', nodes: [nodes[at]] }),
    result: (group, at) => ({ ...group, drained: [...group.drained, at].sort() }),
  },
  'Scale to zero': {
    change: ({ app, name }) => app.edit(name, { replicas: 0 }),
    result: (group) => ({ ...group, replicas: 0, kept: [] }),
  },
  Resize: {
    change: ({ app, name }, at) =>
      app.edit(name, ({ template }) => ({ template: { ...template, numCPUs: 4 + 2 * at } })),
    result: (group, at) => ({ ...group, cpus: 4 + 2 * at, kept: [] }),
  },
  Restart: {
    change: ({ name }) => ({
      type: 'restart-rollout',
      group: { name },
      at: new Date().toISOString(),
    }),
    result: (group) => ({ ...group, kept: [] }),
  },
  'Delete group': {
    change: ({ name }) => ({ type: 'delete-group', group: { name } }),
    result: () => undefined,
  },
};

const NAMES = Object.keys(DESTRUCTIVE);
const PAIRS = NAMES.flatMap((first, index) => NAMES.slice(index).map((second) => [first, second]));

test.each(EVERY_FAULT ? PAIRS : [['Replace', 'Remove and shrink']])(
  '%s and %s together give what those that succeed give in some order',
  async (...pair) => {
    const sandbox = await sharedSandbox();
    const group = await scratchGroup(sandbox, { replicas: 3 });
    const nodes = (await waitForReady(sandbox, group)).map(({ metadata }) => metadata.name);
    onTestFinished(stopDrains);
    const subject = { app: openConsole(sandbox), name: group.name, nodes };
    const changes = await Promise.all(pair.map((name, at) => DESTRUCTIVE[name].change(subject, at)));
    const statuses = await race(sandbox, ...changes);
    expect(statuses).toContain('applied');
    expect(statuses).not.toContain('failed');

    const applied = [0, 1].filter((at) => statuses[at] === 'applied');
    const results = [applied, applied.toReversed()].map((order) => {
      const start = { replicas: 3, cpus: 2, kept: [0, 1, 2], drained: [] };
      const end = order.reduce((state, at) => state && DESTRUCTIVE[pair[at]].result(state, at), start);
      return end && { ...end, drained: intersection(end.drained, end.kept) };
    });
    async function observed() {
      const stored = await sandbox.management.find(group.apiVersion, group.kind, group.name);
      const machines = await machinesOf(sandbox, group);
      if (!stored) return machines.length > 0 ? 'deleting' : undefined;
      const isAtRest =
        machines.length === stored.spec.replicas &&
        machines.every(({ metadata }) => !metadata.deletionTimestamp && !metadata.annotations?.[MARK]);
      if (!isAtRest) return 'changing';
      const kept = [0, 1, 2].filter((at) => machines.some(({ metadata }) => metadata.name === nodes[at]));
      const cordons = await Promise.all(kept.map((at) => sandbox.workload.find('v1', 'Node', nodes[at])));
      return {
        replicas: stored.spec.replicas,
        cpus: (await currentTemplate(sandbox, group)).spec.template.spec.numCPUs,
        kept,
        drained: kept.filter((_, index) => cordons[index]?.spec.unschedulable),
      };
    }
    await expect.poll(() => observed().catch(() => 'changing')).toBeOneOf(results);
  },
);

test('a change that is refused does not even write the lock', async () => {
  const sandbox = await sharedSandbox();
  const app = await slowConsole(sandbox);
  const change = await app.edit('production-control-plane', { replicas: 0 });
  expect(await app.apply(change, await app.preview(change))).toMatchObject({ status: 'reviewed' });
  const ofLock = app.proxy.requests.filter((request) => JSON.stringify(request).includes(LOCK_NAME));
  expect(ofLock.map(({ method }) => method)).toEqual(['GET']);
});

test('without the right to use the lock, a change goes on and says so', async () => {
  const sandbox = await sharedSandbox();
  const group = await scratchGroup(sandbox);
  const app = await slowConsole(sandbox);
  app.proxy.always({ path: LOCK_NAME }, { type: 'status', code: 403 });
  const change = await app.edit(group.name, { replicas: 1 });
  expect(await app.apply(change, await app.preview(change))).toMatchObject({
    status: 'applied',
    warnings: [expect.stringContaining('was not protected')],
  });
});
