// Each review is held against what the real KubeadmControlPlane controller then does. Each test builds on the last.
import { setTimeout as sleep } from 'node:timers/promises';
import { difference } from 'es-toolkit';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { reviewData } from '@/server/changes/preview';
import { mergeInto } from '@/sandbox/kube/json';
import { waitFor } from '@/sandbox/wait';
import { openConsole } from '@/testing/console';
import { CORE, DEVELOPMENT_TEMPLATE, PLANE, startDevelopmentCluster } from '@/testing/development-cluster';
import { annotateMachine, conditionOf, createGroup, machinesOf } from '@/testing/groups';
import { nodeConfigEdit } from '@/testing/node-config';
import { yamlEdit } from '@/testing/resources';

/** Longer than the controller takes to act on an edit that it has seen. */
const STILL_MS = 8_000;

let sandbox;
beforeAll(async () => void (sandbox = await startDevelopmentCluster()));
afterAll(() => sandbox?.stop());

const members = () =>
  sandbox.management.list(CORE, 'Machine', { labelSelector: 'cluster.x-k8s.io/control-plane' });
const namesOf = (machines) => machines.map(({ metadata }) => metadata.name);
const plane = () => sandbox.management.get(PLANE.apiVersion, PLANE.kind, PLANE.name);
const until = (what, check) => expect.poll(check, { interval: 1_000, message: what }).toBe(true);

/** What the controller still has to do. */
async function unfinished() {
  const [{ metadata, spec, status }, machines] = [await plane(), await members()];
  const lacking = machines.flatMap((machine) =>
    ['UpToDate', 'Available', 'EtcdMemberHealthy'].filter(
      (type) => conditionOf(machine, type)?.status !== 'True',
    ),
  );
  return [
    ...(status.observedGeneration === metadata.generation ? [] : ['the last edit']),
    ...(machines.length === spec.replicas ? [] : ['the count']),
    ...lacking,
  ];
}

const rest = () => expect.poll(unfinished, { interval: 1_000 }).toEqual([]);

async function comeToRest() {
  await rest();
  await sleep(STILL_MS);
  await rest();
}

const kindsIn = async (deck, change) =>
  (await reviewData(deck.session, { cluster: deck.cluster, change })).foresight.predictions.map(
    ({ kind }) => kind,
  );

/** Applies the change, and returns how many machines came and went, once the review has been found right. */
async function holdToController(changeOf, meanwhile = async () => {}) {
  const deck = openConsole(sandbox);
  const before = namesOf(await members());
  const { effects } = await deck.save(await changeOf(deck));
  await meanwhile();
  await comeToRest();
  const after = namesOf(await members());
  const [came, went] = [difference(after, before), difference(before, after)];
  const {
    added = 0,
    removed = 0,
    replaced = 0,
    going = [],
  } = effects.find(({ group }) => group === PLANE.name) ?? {};
  expect({ came: added + replaced, went: removed + replaced }).toEqual({
    came: came.length,
    went: went.length,
  });
  expect(going.map(({ name }) => name)).toEqual(expect.arrayContaining(went));
  return [came.length, went.length];
}

const editSpec = (spec) => (deck) =>
  yamlEdit(deck, PLANE, (object) => (object.spec = mergeInto(object.spec, spec)));
const editConfig = (kubeadmConfigSpec) => editSpec({ kubeadmConfigSpec });
const verbose = (value) => ({ nodeRegistration: { kubeletExtraArgs: [{ name: 'v', value }] } });

test.each([
  [
    'the DNS image',
    editConfig({ clusterConfiguration: { dns: { imageRepository: 'registry.example.com' } } }),
    0,
  ],
  [
    'the join settings, while the first machine still matches its own',
    editConfig({ joinConfiguration: verbose('2') }),
    0,
  ],
  [
    'the init settings, which the first machine then matches no more',
    editConfig({ initConfiguration: verbose('3') }),
    1,
  ],
  ['the init settings, once every machine has joined', editConfig({ initConfiguration: verbose('4') }), 0],
  [
    'join discovery',
    editConfig({ joinConfiguration: { discovery: { tlsBootstrapToken: 'abcdef.0123456789abcdef' } } }),
    0,
  ],
  [
    'the health check timeout',
    editConfig(
      Object.fromEntries(
        ['initConfiguration', 'joinConfiguration'].map((phase) => [
          phase,
          { timeouts: { controlPlaneComponentHealthCheckSeconds: 99 } },
        ]),
      ),
    ),
    0,
  ],
  [
    'a kubelet setting in the form',
    (deck) => nodeConfigEdit(deck, [PLANE.name], ({ kubelet }) => ({ kubelet: { ...kubelet, maxPods: 50 } })),
    1,
  ],
  [
    'a restart',
    () => ({ type: 'restart-rollout', group: { name: PLANE.name }, at: new Date().toISOString() }),
    1,
  ],
])('%s', async (_, changeOf, replaced) => {
  await rest();
  expect(await holdToController(changeOf)).toEqual([replaced, replaced]);
});

/** Through the provider's API server, which lets a pod's status be written like any other field. */
const setPhase = (pod, phase) =>
  sandbox.workload.raw('PATCH', `/api/v1/namespaces/kube-system/pods/${pod}`, { status: { phase } });

test('an unhealthy scheduler holds a scale-up, as the review warns', async () => {
  const [{ status }] = await members();
  const pod = `kube-scheduler-${status.nodeRef.name}`;
  await setPhase(pod, 'Failed');
  await sandbox.management.patch(PLANE.apiVersion, PLANE.kind, PLANE.name, {
    metadata: { annotations: { look: 'again' } },
  });
  await until(
    'the controller to see it',
    async () => conditionOf((await members())[0], 'SchedulerPodHealthy').status === 'False',
  );
  const scaleUp = async (deck) => {
    const change = await deck.edit(PLANE.name, { replicas: 3 });
    expect(await kindsIn(deck, change)).toContain('preflight');
    return change;
  };
  async function healLater() {
    await until('the preflight check', async () =>
      /control plane components/.test(conditionOf(await plane(), 'ScalingUp')?.message),
    );
    expect(await members()).toHaveLength(1);
    await setPhase(pod, 'Running');
  }
  expect(await holdToController(scaleUp, healLater)).toEqual([2, 0]);
});

test('Replace gives a new member', async () => {
  const [{ status }] = await members();
  expect(await holdToController(() => ({ type: 'replace-machines', nodes: [status.nodeRef.name] }))).toEqual([
    1, 1,
  ]);
});

test('a new health check has a member repaired that is marked for it, as the review says', async () => {
  const [{ metadata }] = await members();
  await annotateMachine(sandbox, metadata.name, { 'cluster.x-k8s.io/remediate-machine': '' });
  const check = {
    name: PLANE.name,
    conditions: [{ type: 'Ready', status: 'False', timeout: 300 }],
    startupTimeout: null,
    maxUnhealthy: null,
    unhealthyRange: null,
  };
  const repair = () => until('the repair', async () => !namesOf(await members()).includes(metadata.name));
  expect(await holdToController((deck) => deck.edit(PLANE.name, { healthChecks: [check] }), repair)).toEqual([
    1, 1,
  ]);
});

test('a scale-down removes two members', async () => {
  expect(await holdToController((deck) => deck.edit(PLANE.name, { replicas: 1 }))).toEqual([0, 2]);
});

test('after an upgrade, workers on the old minor version get no new machine until they follow', async () => {
  const group = await createGroup(sandbox, { template: DEVELOPMENT_TEMPLATE, replicas: 1 });
  await waitFor('a worker', async () => (await machinesOf(sandbox, group))[0].status.nodeRef, 1_000);
  expect(await holdToController((deck) => deck.edit(PLANE.name, { version: 'v1.35.0' }))).toEqual([1, 1]);

  const deck = openConsole(sandbox);
  const scaleUp = await deck.edit(group.name, { replicas: 2 });
  expect(await kindsIn(deck, scaleUp)).toContain('preflight');
  await deck.save(scaleUp);
  await sleep(STILL_MS);
  expect(await machinesOf(sandbox, group)).toHaveLength(1);

  await deck.configure(group.name, { version: 'v1.35.0' });
  await expect
    .poll(async () => (await machinesOf(sandbox, group)).map(({ spec }) => spec.version), { interval: 1_000 })
    .toEqual(['v1.35.0', 'v1.35.0']);
});
