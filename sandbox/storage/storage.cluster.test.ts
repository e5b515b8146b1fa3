import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { DEPLOYMENT_NAME } from '@/sandbox/api/names';
import { type App, database, deployApps, homeGroup, removeApps } from '@/testing/apps';
import * as groups from '@/testing/groups';
import { sharedSandbox, type TestSandbox } from '@/testing/sandbox';
import { unique } from '@/testing/unique';

let sandbox: TestSandbox;
beforeAll(async () => {
  sandbox = await sharedSandbox();
});

async function groupWith(apps: App[], options: groups.GroupOptions = {}) {
  const home = unique('volumes');
  const group = await groups.createGroup(sandbox, { ...homeGroup(home), ...options });
  onTestFinished(async () => {
    await removeApps(sandbox.workload, home);
    await groups.deleteGroup(sandbox, group);
  });
  await groups.waitForReady(sandbox, group);
  return { home, group, pods: await deployApps(sandbox.workload, home, apps) };
}

it('keeps a local volume on its node, and attaches no more zonal volumes than a node can', async () => {
  const kubeletExtraArgs = [{ name: 'node-labels', value: 'sandbox.nodedeck.dev/attach-limit=1' }];
  const { home, group, pods } = await groupWith(
    [database('pg', 'local'), database('kafka', 'zonal', { replicas: 2 })],
    {
      bootstrap: { joinConfiguration: { nodeRegistration: { kubeletExtraArgs } } },
    },
  );
  const refusals = pods.map((pod) => groups.conditionOf(pod, 'PodScheduled').message).filter(Boolean);
  expect(refusals).toEqual([expect.stringContaining('exceed max volume count')]);

  await groups.patchGroup(sandbox, group, { spec: { template: { spec: { version: 'v1.34.2' } } } });
  const [machine] = await groups.waitForReady(sandbox, group);
  const node = () => sandbox.workload.get('v1', 'Node', machine.metadata.name);
  await expect.poll(async () => (await node()).status.volumesAttached).toHaveLength(1);
  const pg = await sandbox.workload.get('v1', 'Pod', 'pg-0', home);
  expect(groups.conditionOf(pg, 'PodScheduled')).toMatchObject({ reason: 'Unschedulable' });
});

it('drains in the order of the rules, and waits for a labelled pod until it is gone', async () => {
  const waits = { 'cluster.x-k8s.io/drain': 'Wait-Completed' };
  const { home, group } = await groupWith([
    { name: 'first', kind: 'Pod' },
    { name: 'export', kind: 'Pod', labels: waits },
    { name: 'last', kind: 'Pod' },
    { name: 'skipped', kind: 'Pod', budgets: [{ minAvailable: 1 }] },
  ]);
  const machines = [{ selector: { matchLabels: { [DEPLOYMENT_NAME]: home } } }];
  const rules = [
    ['skipped', { behavior: 'Skip' }],
    ['first', { behavior: 'Drain', order: -1 }],
    [undefined, { behavior: 'Drain', order: 5 }],
  ] as const;
  for (const [index, [app, drain]] of rules.entries()) {
    const type = { apiVersion: groups.coreOf(sandbox), kind: 'MachineDrainRule' };
    const spec = { drain, machines, pods: app && [{ selector: { matchLabels: { app } } }] };
    await sandbox.management.create({ ...type, metadata: { name: `${home}-${index}` }, spec });
    onTestFinished(() => sandbox.management.delete(type.apiVersion, type.kind, `${home}-${index}`));
  }

  await groups.patchGroup(sandbox, group, { spec: { replicas: 0 } });
  const message = async () =>
    groups.conditionOf((await groups.machinesOf(sandbox, group))[0], 'Deleting').message;
  await expect
    .poll(message)
    .toContain(
      `:\n* Pod ${home}/export: waiting for completion\n` +
        `After above Pods have been removed from the Node, the following Pods will be evicted: ${home}/last`,
    );
  expect(await sandbox.workload.find('v1', 'Pod', 'first', home)).toBeUndefined();
  await sandbox.workload.delete('v1', 'Pod', 'export', home);
  await expect.poll(() => groups.machinesOf(sandbox, group)).toEqual([]);
});
