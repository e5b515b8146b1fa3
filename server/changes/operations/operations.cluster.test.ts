import { setTimeout as sleep } from 'node:timers/promises';
import { omit } from 'es-toolkit';
import { expect, onTestFinished, test } from 'vitest';
import { IMAGE } from '@/sandbox/seed/templates';
import { recordName } from '@/server/readers/operation-record';
import { deployApps, homeGroup, removeApps } from '@/testing/apps';
import { messages, scratchGroup } from '@/testing/console';
import {
  coreOf,
  currentTemplate,
  deleteGroup,
  getGroup,
  machineNames,
  patchGroup,
  waitForReady,
} from '@/testing/groups';
import { approve, NEW_IMAGE, openOperations, reviewOperation } from '@/testing/operations';
import { sharedSandbox } from '@/testing/sandbox';
import { unique } from '@/testing/unique';
import { outlineOperation, steerOperation } from './commands';
import { updateRecord } from './records';

const imageOf = async (sandbox, group) => (await currentTemplate(sandbox, group)).spec.template.spec.template;
/** Longer than a runner takes to start a step that it may start. */
const IDLE_MS = 2_500;

test('a new image goes to one group after the other, and Roll back restores the earlier templates', async () => {
  const sandbox = await sharedSandbox();
  const groups = [await scratchGroup(sandbox, { replicas: 1 }), await scratchGroup(sandbox)];
  const [old] = await waitForReady(sandbox, groups[0]);
  const app = await openOperations(sandbox);
  const id = await app.start(app.newImage(groups));

  const again = await outlineOperation(app.session, app.newImage(groups, `${IMAGE}-r10`));
  expect(again.findings).toContainEqual(
    expect.objectContaining({ kind: 'in-operation/taken', severity: 'blocker' }),
  );
  await expect
    .poll(async () => messages((await app.review(groups[0].name, { replicas: 2 })).warnings))
    .toContain(`is in the operation ${id}`);

  app.run();
  const { steps } = await app.until(id, { phase: 'succeeded' });
  expect(steps[1].startedAt >= steps[0].endedAt).toBe(true);
  for (const group of groups) expect(await imageOf(sandbox, group)).toBe(NEW_IMAGE);
  expect(await machineNames(sandbox, groups[0])).not.toContain(old.metadata.name);
  expect((await outlineOperation(app.session, app.newImage(groups))).steps).toEqual([]);

  await app.until(await app.start({ type: 'roll-back', operation: id }), { phase: 'succeeded' });
  for (const group of groups)
    expect((await currentTemplate(sandbox, group)).metadata.name).toBe(group.template.name);
});

test('a move waits for its last approval, and until then it can be turned back', async () => {
  const sandbox = await sharedSandbox();
  const home = unique('move');
  const old = await scratchGroup(sandbox, { ...homeGroup(home), replicas: 1 });
  const [node] = (await waitForReady(sandbox, old)).map(({ metadata }) => metadata.name);
  await deployApps(sandbox.workload, home, [{ name: 'web' }]);
  const next = { ...old, name: `${home}-b` };
  onTestFinished(() => removeApps(sandbox.workload, home).then(() => deleteGroup(sandbox, next)));
  const app = await openOperations(sandbox);
  const create = { type: 'create-group', name: next.name, origin: { source: home }, settings: {} };
  const request = { type: 'move-group', cluster: app.cluster, group: { name: home }, create, batch: 1 };
  const { reviews } = await reviewOperation(app.session, request);
  expect(messages(reviews[2].review.foresight.predictions)).toContain(next.name);

  app.run();
  const id = await app.start(request);
  await app.until(id, { phase: 'waiting', steps: [{}, {}, { phase: 'done' }, { waitsFor: 'approval' }] });
  const nodesOfPods = async () =>
    (await sandbox.workload.list('v1', 'Pod', { namespace: home })).map(({ spec }) => spec.nodeName);
  expect(await nodesOfPods()).toEqual(await machineNames(sandbox, next));

  await app.until(await app.start({ type: 'roll-back', operation: id }), { phase: 'succeeded' });
  expect(await app.view(id)).toMatchObject({ phase: 'cancelled' });
  expect(await sandbox.management.find(coreOf(sandbox), 'MachineDeployment', next.name)).toBeUndefined();
  await expect.poll(nodesOfPods).toEqual([node]);
});

test('a record that was altered, copied or wound back is shown and never run', async () => {
  const sandbox = await sharedSandbox();
  const { management } = sandbox;
  const app = await openOperations(sandbox);
  const namespace = app.session.settings.stateNamespace;
  const groups = [await scratchGroup(sandbox), await scratchGroup(sandbox), await scratchGroup(sandbox)];
  const ids = [];
  for (const group of groups) ids.push(await app.start(app.newImage([group])));
  const read = (id) => management.get('v1', 'ConfigMap', recordName(id), namespace);
  const put = (id, { metadata: { annotations }, binaryData }) =>
    management.patch(
      'v1',
      'ConfigMap',
      recordName(id),
      { metadata: { annotations }, binaryData },
      { namespace },
    );
  const [first, second, third] = await Promise.all(ids.map(read));

  await put(ids[0], { ...first, binaryData: second.binaryData });
  await steerOperation(app.session, { action: 'cancel', operation: ids[1] });
  const copy = 'copycopycopy';
  await management.create({
    ...second,
    metadata: {
      ...omit(second.metadata, ['uid', 'resourceVersion']),
      name: recordName(copy),
      labels: { 'nodedeck.dev/operation': copy },
    },
  });
  await steerOperation(app.session, { action: 'cancel', operation: ids[2] });
  await put(ids[2], third);

  app.run();
  for (const [id, words] of [
    [ids[0], 'does not match its signature'],
    [copy, 'does not match its signature'],
    [ids[2], 'not the latest'],
  ]) {
    await app.until(id, { phase: 'halted', distrust: expect.stringContaining(words) });
    await expect(app.start({ type: 'continue', operation: id })).rejects.toThrow(words);
  }
  await sleep(IDLE_MS);
  for (const group of groups) expect(await imageOf(sandbox, group)).toBe(IMAGE);
});

const OIDC = {
  issuer: 'https://id.example',
  clientId: 'a',
  clientSecret: 'b',
  sessionSecret: 'c'.repeat(32),
  scopes: [],
  usernameClaim: 'sub',
  usernamePrefix: '',
  groupsClaim: 'groups',
  groupsPrefix: '',
};

test('steps take the rights of whoever started it: a revoked right halts it, and a stranger sees nothing', async () => {
  const sandbox = await sharedSandbox();
  const group = await scratchGroup(sandbox);
  const app = await openOperations(sandbox, { oidc: OIDC });
  const person = async (verbs) => {
    const name = unique('person');
    const clusterRules = verbs.length > 0 ? [{ apiGroups: ['*'], resources: ['*'], verbs }] : [];
    for (const cluster of ['management', 'production'])
      await sandbox.createIdentity({ kind: 'User', name, cluster, clusterRules });
    return { ...app.session, caller: { kind: 'user', username: name, groups: [] } };
  };
  const [starter, reader, stranger] = [
    await person(['*']),
    await person(['get', 'list', 'watch']),
    await person([]),
  ];
  const id = await approve(starter, app.newImage([group]));
  await expect.poll(() => app.view(id, reader)).toMatchObject({ startedBy: starter.caller.username });
  expect(await app.view(id, stranger)).toBeUndefined();
  await expect(steerOperation(reader, { action: 'cancel', operation: id })).rejects.toThrow(
    'takes the right to patch',
  );

  const RBAC = 'rbac.authorization.k8s.io/v1';
  const binding = (await sandbox.management.list(RBAC, 'ClusterRoleBinding')).find(
    ({ subjects }) => subjects?.[0].name === starter.caller.username,
  );
  await sandbox.management.patch(RBAC, 'ClusterRole', binding.roleRef.name, [
    { op: 'replace', path: '/rules/0/verbs', value: ['get', 'list', 'watch'] },
  ]);
  app.run();
  await app.until(id, { phase: 'halted', steps: [{ halt: { kind: 'refused' } }] });
  expect(await imageOf(sandbox, group)).toBe(IMAGE);

  const successor = await person(['*']);
  await approve(successor, { type: 'continue', operation: id });
  await app.until(id, { phase: 'succeeded', actor: successor.caller.username });
});

test('no step starts outside the window, after the term, or in a frozen cluster', async () => {
  const sandbox = await sharedSandbox();
  const group = await scratchGroup(sandbox);
  const app = await openOperations(sandbox);
  const later = new Date(Date.now() + 3 * 86_400_000).toLocaleDateString('en', {
    weekday: 'long',
    timeZone: 'UTC',
  });
  const id = await app.start({
    ...app.newImage([group]),
    window: { days: [later], from: '01:00', until: '02:00', timeZone: 'UTC' },
  });
  const edit = (more) => updateRecord(app.session, id, (operation) => ({ ...operation, ...more }));
  app.run();
  await app.until(id, { phase: 'waiting', steps: [{ waitsFor: 'window' }] });

  await edit({ window: undefined, approvedUntil: new Date().toISOString() });
  await app.until(id, { phase: 'halted', steps: [{ halt: { kind: 'term-ended' } }] });

  const freeze = (paused) =>
    sandbox.management.patch(coreOf(sandbox), 'Cluster', sandbox.cluster.name, { spec: { paused } });
  onTestFinished(() => freeze(false));
  await freeze(true);
  await app.start({ type: 'continue', operation: id });
  await app.until(id, { phase: 'halted', steps: [{ halt: { kind: 'frozen' } }] });
  await steerOperation(app.session, { action: 'skip', operation: id, step: 0 });
  await app.until(id, { phase: 'succeeded', steps: [{ phase: 'skipped' }] });
  expect(await imageOf(sandbox, group)).toBe(IMAGE);
});

test('a group that Git owns is named and left out, unless the operator insists', async () => {
  const sandbox = await sharedSandbox();
  const group = await scratchGroup(sandbox);
  const labels = {
    'kustomize.toolkit.fluxcd.io/name': 'clusters',
    'kustomize.toolkit.fluxcd.io/namespace': 'flux-system',
  };
  await patchGroup(sandbox, group, { metadata: { labels } });
  const app = await openOperations(sandbox);
  const plan = await outlineOperation(app.session, app.newImage([group]));
  expect([plan.steps, messages(plan.findings)]).toEqual([
    [],
    expect.stringContaining(`${group.name} is left out, because Flux`),
  ]);
  expect(
    (await outlineOperation(app.session, { ...app.newImage([group]), includeGitOwned: true })).steps,
  ).toHaveLength(1);
  expect((await getGroup(sandbox, group)).metadata.generation).toBe(1);
});

test('a drain whose console stops is finished by another', async () => {
  const sandbox = await sharedSandbox();
  const home = unique('drain');
  const group = await scratchGroup(sandbox, { ...homeGroup(home), replicas: 1 });
  const [node] = (await waitForReady(sandbox, group)).map(({ metadata }) => metadata.name);
  await deployApps(sandbox.workload, home, [{ name: 'web', budgets: [{ minAvailable: 1 }] }]);
  onTestFinished(() => removeApps(sandbox.workload, home));
  const first = await openOperations(sandbox);
  const runner = first.run();
  first.session.runner = runner;
  const { id } = await first.save({ type: 'drain-nodes', nodes: [node] });
  const drain = async () =>
    JSON.parse((await sandbox.workload.get('v1', 'Node', node)).metadata.annotations['nodedeck.dev/drain']);
  await expect.poll(drain).toMatchObject({ pods: [{ state: 'held' }] });
  await runner.stop();

  await sandbox.workload.delete('policy/v1', 'PodDisruptionBudget', 'web', home);
  const { stateNamespace, stateFolder } = first.session.settings;
  (await openOperations(sandbox, { stateNamespace, stateFolder })).run();
  await expect.poll(drain).toMatchObject({ id, phase: 'drained' });
  await expect.poll(() => first.view(id)).toBeUndefined();
});
