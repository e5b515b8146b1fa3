import { expect, onTestFinished, test } from 'vitest';
import type { GroupTaint } from '@/lib/capi/settings/values';
import { defineCrd, GROUPS } from '@/sandbox/crds/define';
import { openObject } from '@/sandbox/crds/schema';
import { deployApps, homeGroup } from '@/testing/apps';
import { messages, openConsole, scratchGroup } from '@/testing/console';
import { waitForReady } from '@/testing/groups';
import { sharedSandbox } from '@/testing/sandbox';
import { unique } from '@/testing/unique';

const kindsOf = (findings: { kind: string }[]) => findings.map(({ kind }) => kind);

test("a taint's new value that is only for new nodes leaves the old one on today's, where it still shows", async () => {
  const sandbox = await sharedSandbox();
  const present: GroupTaint = { key: 'gpu', value: 'present', effect: 'NoSchedule', propagation: 'Always' };
  const group = await scratchGroup(sandbox, {
    replicas: 1,
    patch: { spec: { template: { spec: { taints: [present] } } } },
  });
  const [machine] = await waitForReady(sandbox, group);
  const { configure, row } = openConsole(sandbox);
  for (const value of ['a100', 'h100']) {
    const { warnings } = await configure(group.name, {
      taints: [{ ...present, value, propagation: 'OnInitialization' }],
    });
    expect(kindsOf(warnings)).toEqual(['taint/old-value-stays']);
    await waitForReady(sandbox, group);
    const { spec } = await sandbox.workload.get('v1', 'Node', machine.metadata.name);
    expect(spec.taints).toMatchObject([{ key: 'gpu', value: 'present' }]);
    await expect.poll(async () => (await row(group.name))?.otherTaints).toEqual(['gpu=present:NoSchedule']);
  }
});

test('a Shturval group is warned of too few free hosts, and of a missing selector', async () => {
  const sandbox = await sharedSandbox();
  const spec = { hostSelector: { matchLabels: { role: 'worker' } } };
  const template = { apiVersion: `${GROUPS.infrastructure}/v1beta1`, kind: 'ShturvalMachineTemplate', spec };
  const { name } = await scratchGroup(sandbox, { template });
  const { review } = openConsole(sandbox);
  expect((await review(name, { replicas: 3 })).warnings).toEqual([]);
  expect((await review(name, { replicas: 5 })).warnings).toMatchObject([
    { kind: 'hosts/too-few', params: { needed: 5, free: 3 } },
  ]);
  expect(kindsOf((await review(name, { replicas: 1, template: {} })).warnings)).toEqual([
    'hosts/no-selector',
  ]);
});

test('a health check that loses every condition is a warning', async () => {
  const { review } = openConsole(await sharedSandbox());
  const { warnings } = await review('default', ({ healthChecks }) => ({
    healthChecks: healthChecks.map((check) => ({ ...check, conditions: [] })),
  }));
  expect(kindsOf(warnings)).toEqual(['no-repair/no-conditions']);
});

test('pods never fit machines of an unknown size, until the operator states it', async () => {
  const sandbox = await sharedSandbox();
  const kinds = ['ZenithMachine', 'ZenithMachineTemplate'];
  await sandbox.installCrd(
    ...kinds.map((kind) =>
      defineCrd({ group: GROUPS.infrastructure, kind, version: 'v1beta2', spec: openObject('Any.') }),
    ),
  );
  const home = unique('home');
  const template = { kind: 'ZenithMachineTemplate', spec: { ram: 65_536 } };
  const group = await scratchGroup(sandbox, { ...homeGroup(home), template, replicas: 1 });
  await waitForReady(sandbox, group);
  onTestFinished(() => sandbox.workload.delete('v1', 'Namespace', home));
  await deployApps(sandbox.workload, home, [{ name: 'cache', memory: '3Gi' }]);

  const { review } = openConsole(sandbox);
  const said = async (gib?: number) => {
    const answers = gib ? { capacity: { cpus: 2, memoryBytes: gib * 2 ** 30 } } : {};
    return messages((await review(home, { template: { ram: 2048 } }, answers)).foresight.predictions);
  };
  expect(await said()).toContain(`Not checked: whether the pods fit on the new nodes of ${home}.`);
  expect(await said()).not.toContain('All fit');
  expect(await said(2)).toContain('1 pod will stay Pending');
  expect(await said(16)).toContain('All fit');
});
