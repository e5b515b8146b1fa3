// Two operators apply at the same moment, each through a console of their own and over a slow link.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { openProxy } from '@/testing/connection';
import { openConsole, scratchGroup } from '@/testing/console';
import { getGroup, machineNames, machinesOf, patchGroup, waitForReady } from '@/testing/groups';
import { yamlEdit } from '@/testing/resources';
import { sharedSandbox, startTestSandbox } from '@/testing/sandbox';
import { LOCK_NAME } from './lock';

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
  return results.map(({ status }) => status);
}

const replace = (node) => ({ type: 'replace-machines', nodes: [node] });
const shrink = (node) => ({ type: 'remove-and-shrink', nodes: [node] });

test('of two members of a control plane of three, only one is replaced', async ({ onTestFinished }) => {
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
    expect(metadata.annotations ?? {}).not.toHaveProperty(['cluster.x-k8s.io/delete-machine']);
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
