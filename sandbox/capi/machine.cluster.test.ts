import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { SIMULATE } from '@/sandbox/annotations';
import { defineCrd, GROUPS } from '@/sandbox/crds/define';
import { openObject } from '@/sandbox/crds/schema';
import * as groups from '@/testing/groups';
import { runPod } from '@/testing/pods';
import { sharedSandbox, type TestSandbox } from '@/testing/sandbox';

const CORE = 'cluster.x-k8s.io/v1beta2';

let sandbox: TestSandbox;
beforeAll(async () => {
  sandbox = await sharedSandbox();
});

async function newGroup(options: groups.GroupOptions = {}) {
  const group = await groups.createGroup(sandbox, options);
  onTestFinished(() => groups.deleteGroup(sandbox, group));
  return group;
}
const readyNames = async (group: groups.TestGroup) =>
  (await groups.waitForReady(sandbox, group)).map(({ metadata }) => metadata.name);
const conditionsOf = async (group: groups.TestGroup, type: string) =>
  (await groups.machinesOf(sandbox, group)).map((machine) => groups.conditionOf(machine, type));
const editMachines = (group: groups.TestGroup, spec: object) =>
  groups.patchGroup(sandbox, group, { spec: { template: { spec } } });

it('deletes a machine step by step: hook, budget, slow pod, provider', async () => {
  const { workload } = sandbox;
  const group = await newGroup({ patch: groups.providerFault({ hold: 'deletion' }) });
  const [name = ''] = await readyNames(group);
  const pod = (await runPod(workload, name, { [SIMULATE.terminationSeconds]: '600' })).metadata.name;
  const spec = { minAvailable: 1, selector: { matchLabels: { app: pod } } };
  await workload.create({
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata: { name: pod },
    spec,
  });
  const hook = 'pre-drain.delete.hook.machine.cluster.x-k8s.io/backup';
  await groups.annotateMachine(sandbox, name, { [hook]: '' });
  const deleting = () => expect.poll(async () => (await conditionsOf(group, 'Deleting'))[0].message);

  await groups.patchGroup(sandbox, group, { spec: { replicas: 0 } });
  await deleting().toBe(`Waiting for pre-drain hooks to succeed (hooks: ${hook})`);
  await groups.annotateMachine(sandbox, name, { [hook]: null });
  await deleting().toContain(
    `* Pod default/${pod}: cannot evict pod as it would violate the pod's disruption budget. ` +
      `The disruption budget ${pod} needs 1 healthy pods and has 1 currently`,
  );
  expect((await workload.get('v1', 'Node', name)).spec.unschedulable).toBe(true);
  await workload.delete('policy/v1', 'PodDisruptionBudget', pod);
  await deleting().toContain('deletionTimestamp set, but still not removed from the Node');
  await groups.patchGroup(sandbox, group, groups.providerFault({}));
  await editMachines(group, { deletion: { nodeDrainTimeoutSeconds: 1 } });
  // The timeout has reached the machine, and the end of the hold has not.
  await deleting().toBe('Waiting for VSphereMachine to be deleted');
  expect((await groups.machinesOf(sandbox, group))[0].metadata.annotations?.[SIMULATE.hold]).toBe('deletion');
  await groups.annotateMachine(sandbox, name, { [SIMULATE.hold]: 'none' });
  await expect.poll(() => workload.find('v1', 'Node', name)).toBeUndefined();
  await workload.raw('DELETE', `/api/v1/namespaces/default/pods/${pod}`, { gracePeriodSeconds: 0 });
});

it('keeps Always taints on the node, and sets OnInitialization ones once', async () => {
  const taint = (key: string, propagation: string) => ({ key, effect: 'NoSchedule', propagation });
  const taints = [taint('always', 'Always'), taint('once', 'OnInitialization')];
  const group = await newGroup({ patch: { spec: { template: { spec: { taints } } } } });
  const [name = ''] = await readyNames(group);
  const keys = async () =>
    ((await sandbox.workload.get('v1', 'Node', name)).spec.taints ?? []).map(
      ({ key }: { key: string }) => key,
    );
  expect(await keys()).toEqual(['always', 'once']);
  await sandbox.workload.patch('v1', 'Node', name, {
    spec: { taints: [{ key: 'own', effect: 'NoSchedule' }] },
  });
  await expect.poll(keys).toEqual(['own', 'always']);
  await editMachines(group, { taints: [taint('late', 'OnInitialization')] });
  await expect.poll(keys).toEqual(['own']);
  await editMachines(group, { taints: null });
  await expect.poll(async () => (await groups.machinesOf(sandbox, group))[0]?.spec.taints).toBeUndefined();
});

it('replaces a machine under OnDelete only when someone deletes it', async () => {
  const group = await newGroup({ patch: { spec: { rollout: { strategy: { type: 'OnDelete' } } } } });
  const [name = ''] = await readyNames(group);
  await editMachines(group, { version: 'v1.34.2' });
  await expect
    .poll(async () => (await sandbox.workload.get('v1', 'Node', name)).spec.taints)
    .toMatchObject([{ key: 'node.cluster.x-k8s.io/outdated-revision' }]);
  expect(await conditionsOf(group, 'UpToDate')).toMatchObject([
    { message: '* Version v1.34.3, v1.34.2 required' },
  ]);
  await sandbox.management.delete(CORE, 'Machine', name);
  expect(await groups.waitForReady(sandbox, group)).toMatchObject([{ spec: { version: 'v1.34.2' } }]);
});

it('scales a paused group but does not roll it, and leaves alone one with the paused annotation', async () => {
  const group = await newGroup();
  await readyNames(group);
  const template = { spec: { version: 'v1.34.2' } };
  await groups.patchGroup(sandbox, group, { spec: { paused: true, replicas: 2 } });
  await readyNames(group);
  await groups.patchGroup(sandbox, group, { spec: { template } });
  await expect
    .poll(() => conditionsOf(group, 'UpToDate'))
    .toMatchObject([{ status: 'False' }, { status: 'False' }]);

  const metadata = { annotations: { 'cluster.x-k8s.io/paused': '' } };
  await groups.patchGroup(sandbox, group, { metadata, spec: { replicas: 0 } });
  await expect
    .poll(async () => groups.conditionOf(await groups.getGroup(sandbox, group), 'Paused').status)
    .toBe('True');
  expect(await conditionsOf(group, 'Deleting')).toMatchObject([{ status: 'False' }, { status: 'False' }]);
});

it('makes no machine that fails a preflight check', async () => {
  const group = await newGroup({ patch: { spec: { template: { spec: { version: 'v1.33.5' } } } } });
  const labelSelector = `cluster.x-k8s.io/deployment-name=${group.name}`;
  const sets = () => sandbox.management.list(CORE, 'MachineSet', { labelSelector });
  await expect
    .poll(async () => (await sets()).map((set) => groups.conditionOf(set, 'ScalingUp')?.message).join())
    .toContain('("KubeadmVersionSkew" preflight check failed)');
  expect(await groups.machinesOf(sandbox, group)).toEqual([]);
});

it("shows a provider's error on the machine, and goes on when it clears", async () => {
  const group = await newGroup({ patch: groups.providerFault({ error: 'no host has 16Gi free' }) });
  await expect
    .poll(() => conditionsOf(group, 'InfrastructureReady'))
    .toMatchObject([{ message: 'no host has 16Gi free' }]);
  await groups.patchGroup(sandbox, group, groups.providerFault({}));
  expect(await readyNames(group)).toHaveLength(1);
});

it('serves a provider that is installed later, with no CRD for its machines', async () => {
  const kind = 'LatecomerMachineTemplate';
  const crd = defineCrd({
    group: GROUPS.infrastructure,
    kind,
    version: 'v1alpha1',
    spec: openObject('Anything.'),
  });
  await sandbox.installCrd(crd);
  for (const plural of ['latecomermachines', 'latecomermachinetemplates']) {
    onTestFinished(() =>
      sandbox.management.delete(crd.apiVersion, crd.kind, `${plural}.${GROUPS.infrastructure}`),
    );
  }
  const group = await newGroup({
    template: { apiVersion: `${GROUPS.infrastructure}/v1alpha1`, kind, spec: { cpu: 6 } },
  });
  const [name = ''] = await readyNames(group);
  expect((await sandbox.workload.get('v1', 'Node', name)).status.capacity.cpu).toBe('6');
});

it('gives a Shturval group no more machines than there are free hosts', async () => {
  const apiVersion = `${GROUPS.infrastructure}/v1beta1`;
  const spec = { hostSelector: { matchLabels: { role: 'ingress' } } };
  const group = await newGroup({
    replicas: 2,
    template: { apiVersion, kind: 'ShturvalMachineTemplate', spec },
  });
  await expect
    .poll(async () => (await conditionsOf(group, 'InfrastructureReady')).map((each) => each?.reason).sort())
    .toEqual(['NoFreeHost', 'Ready']);
});
