import { afterAll, beforeAll, expect, it } from 'vitest';
import { annotateMachine, conditionOf, createGroup, setNodeReady, waitForReady } from '@/testing/groups';
import { startTestSandbox, type TestSandbox } from '@/testing/sandbox';

const CORE = 'cluster.x-k8s.io/v1beta2';

// A sandbox of its own, as these tests change the whole cluster. Each builds on the one before.
let sandbox: TestSandbox;
beforeAll(async () => {
  sandbox = await startTestSandbox({ scenario: 'no-taint-gate', clusterClass: true, clusters: 'management' });
});
afterAll(() => sandbox.stop());

const editTopology = (topology: object) =>
  sandbox.management.patch(CORE, 'Cluster', 'management', { spec: { topology } });
const members = () =>
  sandbox.management.list(CORE, 'Machine', { labelSelector: 'cluster.x-k8s.io/control-plane' });
const availability = async () =>
  (await members()).map((machine) => conditionOf(machine, 'Available')?.status);

it('refuses taints while their gate is off', async () => {
  const taints = [{ key: 'a', effect: 'NoSchedule', propagation: 'Always' }];
  await expect(createGroup(sandbox, { patch: { spec: { template: { spec: { taints } } } } })).rejects.toThrow(
    'feature gate MachineTaintPropagation is disabled',
  );
});

it('carries on after the API server restarts', async () => {
  await sandbox.restartApiServer({
    whileDown: () => expect(sandbox.management.raw('GET', '/readyz')).rejects.toThrow(/ECONN|hang up/),
  });
  expect(await waitForReady(sandbox, await createGroup(sandbox))).toHaveLength(1);
});

it('spreads the control plane over the failure domains, with certificates for a year', async () => {
  await editTopology({ controlPlane: { replicas: 3 } });
  await expect.poll(availability).toEqual(['True', 'True', 'True']);
  await expect
    .poll(async () => (await members()).every(({ status }) => status.certificatesExpiryDate))
    .toBe(true);
  const machines = await members();
  expect(machines.map(({ spec }) => spec.failureDomain).sort()).toEqual(['zone-a', 'zone-b', 'zone-c']);
  for (const { metadata, status } of machines) {
    const lifetime = Date.parse(status.certificatesExpiryDate) - Date.parse(metadata.creationTimestamp ?? '');
    expect(lifetime).toBe(365 * 86_400_000);
  }
});

it('repairs a member only when etcd would keep its quorum', async () => {
  const [broken = '', down = ''] = (await members()).map(({ metadata }) => metadata.name);
  const member = (name: string) => sandbox.management.get(CORE, 'Machine', name);
  await setNodeReady(sandbox, down, 'False');
  await expect.poll(async () => conditionOf(await member(down), 'EtcdMemberHealthy').status).toBe('Unknown');
  await editTopology({ controlPlane: { healthCheck: { checks: { nodeStartupTimeoutSeconds: 600 } } } });
  await annotateMachine(sandbox, broken, { 'cluster.x-k8s.io/remediate-machine': '' });
  await expect
    .poll(async () => conditionOf(await member(broken), 'OwnerRemediated')?.message)
    .toContain('quorum');

  await setNodeReady(sandbox, down, 'True');
  await expect.poll(() => sandbox.management.find(CORE, 'Machine', broken)).toBeUndefined();
  await expect.poll(availability).toEqual(['True', 'True', 'True']);
});

it('upgrades the control plane first and the workers after it', async () => {
  await editTopology({ version: 'v1.35.0' });
  const owned = () =>
    sandbox.management.list(CORE, 'Machine', { labelSelector: 'topology.cluster.x-k8s.io/owned' });
  await expect
    .poll(async () => (await owned()).map(({ status }) => status?.nodeInfo?.kubeletVersion))
    .toEqual(Array(6).fill('v1.35.0'));
  const born = (await owned()).map(({ metadata }) => ({
    at: Date.parse(metadata.creationTimestamp ?? ''),
    isMember: metadata.name.includes('control-plane'),
  }));
  const lastMember = Math.max(...born.filter(({ isMember }) => isMember).map(({ at }) => at));
  expect(born.filter(({ at, isMember }) => !isMember && at < lastMember)).toEqual([]);
});
