// The real Cluster Autoscaler reads what the console writes, and the console reads its reports.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { Workspace } from '@/sandbox/host/workspace';
import { runConfined } from '@/sandbox/real/confine';
import { checkFolder, FOLDER_VARIABLE } from '@/sandbox/real/folder';
import { listDiagnoses } from '@/server/queries/diagnosis/diagnoses';
import { addApps, deployApps, homeGroup, removeApps } from '@/testing/apps';
import { EVERYTHING, openConsole, scratchGroup } from '@/testing/console';
import { getGroup, machineNames, patchGroup, providerFault, waitForReady } from '@/testing/groups';
import { nodeConfigEdit } from '@/testing/node-config';
import { startTestSandbox } from '@/testing/sandbox';
import { unique } from '@/testing/unique';

const PROGRAM = 'cluster-autoscaler';
/** Several of its scans. */
const STILL_MS = 12_000;

let sandbox;
const workspace = new Workspace((error) => {
  throw error;
});

beforeAll(async () => {
  const folder = checkFolder(process.env[FOLDER_VARIABLE], [PROGRAM], []);
  sandbox = await startTestSandbox();
  const { kubeconfigs, cluster, management, workload } = sandbox;
  const flags = {
    'cloud-provider': 'clusterapi',
    kubeconfig: kubeconfigs.production,
    'cloud-config': kubeconfigs.management,
    'node-group-auto-discovery': `clusterapi:namespace=${cluster.namespace},clusterName=${cluster.name}`,
    address: '127.0.0.1:0',
    'leader-elect': false,
    expander: 'priority,random',
    'scan-interval': '2s',
    'max-node-provision-time': '45s',
    'scale-down-unneeded-time': '4s',
    'scale-down-delay-after-add': '0s',
    'unremovable-node-recheck-timeout': '2s',
  };
  runConfined(workspace, {
    program: join(folder, PROGRAM),
    args: Object.entries(flags).map(([name, value]) => `--${name}=${value}`),
    serves: [],
    calls: [management, workload].map(({ kube }) => Number(new URL(kube.connection.server).port)),
  });
});
afterAll(() => Promise.all([workspace.destroy(), sandbox?.stop()]));

const poll = (read) => expect.poll(read, { interval: 1_000 });
const replicasOf = async (group) => (await getGroup(sandbox, group)).spec.replicas;

async function reportOn({ name }) {
  const { data } = await sandbox.workload.get('v1', 'ConfigMap', 'cluster-autoscaler-status', 'kube-system');
  return parse(data.status).nodeGroups?.find((group) => group.name.endsWith(`/${name}`));
}

/** A group for the apps of `home`, which the console hands to the autoscaler. */
async function autoscaled(deck, home, autoscaling, name = home) {
  const group = await scratchGroup(sandbox, { ...homeGroup(home), name, replicas: autoscaling.min });
  await waitForReady(sandbox, group);
  await deck.configure(name, { autoscaling }, { allowFewerThanTwo: true });
  await poll(() => reportOn(group)).toMatchObject({
    health: { minSize: autoscaling.min, maxSize: autoscaling.max },
  });
  return group;
}

async function deploy(home, ...apps) {
  onTestFinished(() => removeApps(sandbox.workload, home));
  await deployApps(sandbox.workload, home, apps);
}

const diagnosesOf = async ({ session, cluster }, { name }) =>
  (await listDiagnoses(session, cluster, { ...EVERYTHING, group: name })).items;

test('it grows a group to the maximum that the console set, and no further', async () => {
  const [deck, home] = [openConsole(sandbox), unique('range')];
  const group = await autoscaled(deck, home, { min: 1, max: 2 });
  expect(await deck.form(home)).toMatchObject({ autoscalerRuns: true });
  await deploy(home, { name: 'large', replicas: 3, cpu: '1200m' });
  await poll(() => machineNames(sandbox, group)).toHaveLength(2);
  await poll(() => diagnosesOf(deck, group)).toMatchObject([{ kind: 'autoscaler-maximum' }]);
  expect(await replicasOf(group)).toBe(2);
});

test('it grows a group from zero only for a pod that its labels, taints and size allow', async () => {
  const [deck, home] = [openConsole(sandbox), unique('zero')];
  const group = await autoscaled(deck, home, { min: 0, max: 3 });
  const edit = () => ({
    kubeletFlags: { 'node-labels': 'disk=fast', 'register-with-taints': 'gpu=a100:NoSchedule' },
  });
  await deck.save(await nodeConfigEdit(deck, [home], edit));
  const tolerating = {
    needs: { disk: 'fast' },
    podSpec: { tolerations: [{ key: 'gpu', operator: 'Exists' }] },
  };
  await deploy(
    home,
    { name: 'intolerant', needs: tolerating.needs },
    { name: 'too-large', ...tolerating, cpu: '3' },
  );
  await sleep(STILL_MS);
  expect(await replicasOf(group)).toBe(0);

  // The DaemonSets alone would fill such a node.
  const allowPods = async (maxPods) =>
    deck.save(await nodeConfigEdit(deck, [home], () => ({ kubelet: { maxPods } })));
  await allowPods(1);
  await addApps(sandbox.workload, home, [{ name: 'fitting', ...tolerating }]);
  await sleep(STILL_MS);
  expect(await replicasOf(group)).toBe(0);

  await allowPods(30);
  await poll(() => replicasOf(group)).toBe(1);
  const [node] = await waitForReady(sandbox, group);
  const fitting = () => sandbox.workload.list('v1', 'Pod', { namespace: home, labelSelector: 'app=fitting' });
  await poll(fitting).toMatchObject([{ spec: { nodeName: node.metadata.name } }]);
});

test('it follows the exported priorities', async () => {
  const [deck, home] = [openConsole(sandbox), unique('order')];
  // A wider range ranks higher. The first name is also the beginning of the others.
  const groups = [];
  for (const [ending, max] of [
    ['', 2],
    ['-wide', 9],
    ['-narrow', 1],
    ['-small', 3],
  ])
    groups.push(await autoscaled(deck, home, { min: 0, max }, home + ending));
  await deck.save({ type: 'export-priorities' });
  await sleep(STILL_MS);
  await deploy(home, { name: 'web' });
  await poll(() => Promise.all(groups.map(replicasOf))).toEqual([0, 1, 0, 0]);
});

test('it removes an empty node, but not one in maintenance', async () => {
  const [deck, home] = [openConsole(sandbox), unique('idle')];
  const group = await scratchGroup(sandbox, { ...homeGroup(home), replicas: 2 });
  const [kept] = (await waitForReady(sandbox, group)).map(({ metadata }) => metadata.name);
  await deck.save({ type: 'start-maintenance', nodes: [kept], reason: 'A disk is being replaced.' });
  await deck.configure(home, { autoscaling: { min: 0, max: 2 } }, { allowFewerThanTwo: true });
  await poll(() => machineNames(sandbox, group)).toEqual([kept]);
  await sleep(STILL_MS);
  expect(await replicasOf(group)).toBe(1);

  await deck.save({ type: 'end-maintenance', nodes: [kept] });
  await poll(() => replicasOf(group)).toBe(0);
});

test('its backoff after machines that never come is a diagnosis', async () => {
  const [deck, home] = [openConsole(sandbox), unique('backoff')];
  const group = await autoscaled(deck, home, { min: 0, max: 2 });
  await patchGroup(sandbox, group, providerFault({ error: 'no host has room' }));
  await deploy(home, { name: 'web' });
  await poll(() => diagnosesOf(deck, group)).toContainEqual(
    expect.objectContaining({ kind: 'autoscaler-backoff' }),
  );
});
