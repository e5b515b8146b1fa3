import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import type { Stored } from '@/testing/admin-client';
import * as groups from '@/testing/groups';
import { VERSIONS, sharedSandbox, type TestSandbox } from '@/testing/sandbox';

const namesOf = (objects: Stored[]) => objects.map(({ metadata }) => metadata.name);

describe.each(VERSIONS)('the simulated Cluster API on %s', (flavour) => {
  let sandbox: TestSandbox;
  let older: boolean;
  beforeAll(async () => {
    sandbox = await sharedSandbox(flavour);
    older = sandbox.apiVersion === 'v1beta1';
  });

  async function readyGroup(options: groups.GroupOptions) {
    const group = await groups.createGroup(sandbox, options);
    onTestFinished(() => groups.deleteGroup(sandbox, group));
    return { group, names: namesOf(await groups.waitForReady(sandbox, group)) };
  }
  const nodeOf = (name = '') => sandbox.workload.get('v1', 'Node', name);

  it('hands labels on in place, removes the marked machine, and rolls to a new template', async () => {
    const { group, names } = await readyGroup({ replicas: 2 });
    const [survivor, marked = ''] = names;
    const role = 'node-role.kubernetes.io/gpu';
    const label = (value: string | null) =>
      groups.patchGroup(sandbox, group, {
        spec: { template: { metadata: { labels: { [role]: value, team: value } } } },
      });
    await label('');
    await expect.poll(async () => (await nodeOf(survivor)).metadata.labels).toHaveProperty([role]);
    expect((await nodeOf(survivor)).metadata.labels).not.toHaveProperty('team');
    await label(null);
    await expect.poll(async () => (await nodeOf(survivor)).metadata.labels).not.toHaveProperty([role]);

    await groups.annotateMachine(sandbox, marked, { 'cluster.x-k8s.io/delete-machine': '' });
    await groups.patchGroup(sandbox, group, { spec: { replicas: 1 } });
    expect(namesOf(await groups.waitForReady(sandbox, group))).toEqual([survivor]);
    expect(await sandbox.workload.find('v1', 'Node', marked)).toBeUndefined();

    const { apiVersion, kind } = group.template;
    const name = `${group.name}-large`;
    const spec = { template: { spec: { ...groups.VSPHERE_SPEC, numCPUs: 8, memoryMiB: 32_768 } } };
    await sandbox.management.create({ apiVersion, kind, metadata: { name }, spec });
    onTestFinished(() => sandbox.management.delete(apiVersion, kind, name));
    await groups.patchGroup(sandbox, group, {
      spec: { template: { spec: { infrastructureRef: { name } } } },
    });
    const [replacement] = namesOf(await groups.waitForReady(sandbox, group));
    expect((await nodeOf(replacement)).status.capacity).toMatchObject({ cpu: '8', memory: '32Gi' });

    const labelSelector = `cluster.x-k8s.io/deployment-name=${group.name}`;
    const sets = () => sandbox.management.list(group.apiVersion, 'MachineSet', { labelSelector });
    await expect.poll(sets).toHaveLength(older ? 2 : 1);
  });

  it('repairs an unhealthy machine, but not while too many are', async () => {
    const { group, names } = await readyGroup({ replicas: 2 });
    const [first = '', second = ''] = names;
    for (const name of names) await groups.setNodeReady(sandbox, name, 'Unknown', 600);
    const rule = { type: 'Ready', status: 'Unknown' };
    const settings = older
      ? { unhealthyConditions: [{ ...rule, timeout: '5m' }], maxUnhealthy: 1 }
      : {
          checks: { unhealthyNodeConditions: [{ ...rule, timeoutSeconds: 300 }] },
          remediation: { triggerIf: { unhealthyLessThanOrEqualTo: 1 } },
        };
    const { apiVersion, name } = group;
    const selector = { matchLabels: { 'cluster.x-k8s.io/deployment-name': name } };
    const spec = { clusterName: sandbox.cluster.name, selector, ...settings };
    await sandbox.management.create({ apiVersion, kind: 'MachineHealthCheck', metadata: { name }, spec });
    onTestFinished(() => sandbox.management.delete(apiVersion, 'MachineHealthCheck', name));
    const check = () => sandbox.management.get(apiVersion, 'MachineHealthCheck', name);

    await expect
      .poll(async () => groups.conditionOf(await check(), 'RemediationAllowed')?.reason)
      .toBe('TooManyUnhealthy');
    await expect
      .poll(async () => (await check()).status)
      .toMatchObject({ expectedMachines: 2, currentHealthy: 0, targets: names });

    await groups.setNodeReady(sandbox, first, 'True');
    await expect.poll(async () => namesOf(await groups.machinesOf(sandbox, group))).not.toContain(second);
    expect(namesOf(await groups.waitForReady(sandbox, group))).toContain(first);
  });

  it('joins nodes with the kubelet settings of the bootstrap template', async () => {
    const flags = { 'max-pods': '42', 'node-labels': 'tier=web' };
    const kubeletExtraArgs = older ? flags : Object.entries(flags).map(([name, value]) => ({ name, value }));
    const taints = [{ key: 'joined', effect: 'NoSchedule' }];
    const { names } = await readyGroup({
      bootstrap: { joinConfiguration: { nodeRegistration: { kubeletExtraArgs, taints } } },
    });
    expect(await nodeOf(names[0])).toMatchObject({
      metadata: { labels: { tier: 'web' } },
      spec: { taints },
      status: { allocatable: { pods: '42' } },
    });
  });
});
