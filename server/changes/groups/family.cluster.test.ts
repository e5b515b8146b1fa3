import { describe, expect, onTestFinished, test } from 'vitest';
import type { GroupSettings } from '@/lib/capi/settings/values';
import type { Change } from '@/lib/api/changes';
import { openProxy } from '@/testing/connection';
import { messages, openConsole } from '@/testing/console';
import { VSPHERE_SPEC } from '@/testing/groups';
import { idleCluster } from '@/testing/idle-cluster';
import { sharedSandbox } from '@/testing/sandbox';
import { unique } from '@/testing/unique';

const TAINT = { key: 'spot', effect: 'NoSchedule' } as const;

async function setUp(flavour: 'v1beta2' | 'v1beta1' = 'v1beta2') {
  const sandbox = await sharedSandbox(flavour);
  const { cluster, stored, meddle, remove } = await idleCluster(sandbox);
  onTestFinished(remove);
  const proxy = await openProxy(sandbox.kubeconfigs.management);
  const console = openConsole(sandbox, { cluster, kubeconfig: proxy.kubeconfig });
  return {
    ...console,
    proxy,
    stored,
    meddle,
    add: (name: string, settings: Partial<GroupSettings> = {}, origin = {}) =>
      console.save({ type: 'create-group', name, origin, settings }),
    values: async (name: string) => (await console.form(name)).values,
    templates: () =>
      sandbox.management.list(
        `infrastructure.cluster.x-k8s.io/${flavour}`,
        'VSphereMachineTemplate',
        cluster,
      ),
  };
}

const sync = (name: string): Change => ({ type: 'sync-group', group: { name } });

test.each(['v1beta2', 'v1beta1'] as const)(
  'on %s a new group inherits all that it does not set, and follows default in it',
  async (flavour) => {
    const { add, configure, values, edit, preview, save, row } = await setUp(flavour);
    await configure('default', {
      minReadySeconds: 5,
      nodeLabels: { tier: 'web' },
      startupScript: '#!/bin/sh\n',
    });
    await add('big', {
      template: { ...VSPHERE_SPEC, numCPUs: 16 },
      nodeLabels: { tier: 'web', size: 'big' },
    });
    await add('spare');
    expect(await values('big')).toMatchObject({
      replicas: 1,
      minReadySeconds: 5,
      startupScript: '#!/bin/sh\n',
      overrides: ['/nodeLabels/size', '/template/numCPUs'],
    });

    const template = { ...VSPHERE_SPEC, numCPUs: 4, memoryMiB: 32768 };
    const edits = {
      replicas: 7,
      template,
      minReadySeconds: 9,
      nodeLabels: { tier: 'shop' },
      joinTaints: [TAINT],
    };
    const { options } = await preview(await edit('default', edits));
    expect(options).toMatchObject([
      { label: expect.stringMatching(/^Also change big, .*Memory/), checked: true },
      { label: expect.stringContaining('CPU') },
    ]);
    expect(options[0].label).not.toContain('CPU');
    await save(options[1].toggled);
    expect(await values('big')).toMatchObject({
      ...edits,
      replicas: 1,
      template: { ...template, numCPUs: 16 },
      nodeLabels: { tier: 'shop', size: 'big' },
    });
    expect(await values('spare')).toMatchObject({ minReadySeconds: 5, template: VSPHERE_SPEC });

    await expect
      .poll(() => row('spare'))
      .toMatchObject({ inherits: true, drift: expect.arrayContaining(['minReadySeconds', 'Memory']) });
    await expect.poll(() => row('big')).toMatchObject({ drift: [] });
    await save(sync('spare'));
    expect(await values('spare')).toMatchObject({ ...edits, replicas: 1, overrides: [] });
    await expect.poll(() => row('spare')).toMatchObject({ drift: [] });
  },
);

test('an existing group inherits nothing until it opts in, and opting in changes no value', async () => {
  const { add, configure, values, stored } = await setUp();
  await add('old', { overrides: null, maxSurge: 3 });
  expect((await configure('default', { minReadySeconds: 5 })).options).toEqual([]);
  const { spec } = await stored('old');
  expect(await configure('old', { overrides: [] })).toMatchObject({ writeCount: 1, effects: [] });
  expect((await stored('old')).spec).toEqual(spec);
  expect((await stored('old')).metadata.annotations?.['nodedeck.dev/family']).toBe(
    '{"version":1,"overrides":["/maxSurge","/minReadySeconds"]}',
  );

  await configure('default', { maxSurge: 2, nodeDrainTimeout: 60 });
  expect(await values('old')).toMatchObject({ maxSurge: 3, minReadySeconds: null, nodeDrainTimeout: 60 });
});

test('a group of another OS or provider takes only what applies to it', async () => {
  const { add, configure, values } = await setUp();
  await configure('default', { startupScript: '#!/bin/sh\n' });
  const windows = await add('windows', {
    os: 'Windows',
    template: { ...VSPHERE_SPEC, template: 'windows-2025' },
  });
  expect(messages(windows.warnings)).toContain('The bootstrap template is copied from a Linux group');
  const hosts = { hostSelector: { matchLabels: { role: 'worker' } } };
  await add('metal', { template: hosts }, { provider: 'ShturvalMachineTemplate' });

  await configure('default', {
    startupScript: '#!/bin/bash\n',
    roles: ['shop'],
    template: { ...VSPHERE_SPEC, numCPUs: 8, template: 'debian' },
  });
  expect(await values('windows')).toMatchObject({
    startupScript: '',
    roles: ['shop'],
    template: { numCPUs: 8, template: 'windows-2025' },
    overrides: [],
  });
  expect(await values('metal')).toMatchObject({
    startupScript: '#!/bin/bash\n',
    roles: ['shop'],
    overrides: [],
  });
  expect((await values('metal')).template).toEqual(hosts);
});

test('an heir that cannot take the change blocks it until it is left out', async () => {
  const { add, configure, review, preview } = await setUp();
  await configure('default', { maxUnavailable: 1 });
  await add('slow', { maxSurge: 0 });
  const { blockers, notes, options } = await review('default', { maxUnavailable: 0 });
  expect(blockers).toMatchObject([{ kind: 'invalid/rollout-cannot-start', subjects: [{ name: 'slow' }] }]);
  expect(messages(blockers)).toMatch(/^slow: .*cannot both be zero/);
  expect(messages(notes)).toContain('You can leave slow out');
  expect(await preview(options[0].toggled)).toMatchObject({ blockers: [], writeCount: 1 });
});

test('a change to several groups is whole per group, and a retry finishes it', async () => {
  const { add, edit, preview, apply, proxy, values, templates } = await setUp();
  await add('heir');
  const change = await edit('default', { template: { ...VSPHERE_SPEC, numCPUs: 8 } });
  const reviewed = await preview(change);
  const fault = proxy.always(
    { method: 'PATCH', path: 'machinedeployments/heir', mutates: true },
    { type: 'status', code: 500 },
  );
  expect(await apply(change, reviewed)).toMatchObject({
    status: 'failed',
    standing: expect.arrayContaining([
      'Done: change MachineDeployment default.',
      'Not done: change MachineDeployment heir.',
    ]),
  });
  expect((await templates()).filter(({ metadata }) => metadata.name.startsWith('heir'))).toHaveLength(1);
  fault.clear();
  expect(await apply(change, reviewed)).toMatchObject({ status: 'applied' });
  expect((await values('heir')).template).toMatchObject({ numCPUs: 8 });
});

test('when default has landed and an inheriting group meets a conflict, the apply finishes whole', async () => {
  const { add, configure, edit, preview, apply, proxy, meddle, values, templates } = await setUp();
  await configure('default', { template: { ...VSPHERE_SPEC, template: 'debian-12' } });
  await add('first');
  // Once the others have left Debian, its image is the odd one out. The review must have said so already.
  await add('last', { template: { ...VSPHERE_SPEC, template: 'debian-13' } });
  const template = { ...VSPHERE_SPEC, numCPUs: 8 };
  const change = await edit('default', { template });
  const reviewed = await preview(change);
  const patchOfLast = { method: 'PATCH', path: 'machinedeployments/last', mutates: true };
  const touch = () => meddle('last', { metadata: { annotations: { 'example.com/seen': 'yes' } } });
  proxy.requests.length = 0;
  proxy.once(patchOfLast, { type: 'before', run: touch });

  expect(await apply(change, reviewed)).toMatchObject({ status: 'applied' });
  const patched = proxy.requests.filter(
    ({ method, path, mutates }) => mutates && method === 'PATCH' && path.includes('machinedeployments'),
  );
  expect(patched.map(({ path }) => path.split('/').at(-1))).toEqual(['default', 'first', 'last', 'last']);
  expect([await values('default'), await values('first'), await values('last')]).toMatchObject([
    { template },
    { template },
    { template: { ...template, template: 'debian-13' } },
  ]);
  expect((await templates()).filter(({ metadata }) => metadata.name.startsWith('last'))).toHaveLength(2);
});

describe('use as template only', () => {
  test('needs another worker group, takes default to zero without a range, and keeps it so', async () => {
    const { add, configure, review, preview, save, values, meddle, row } = await setUp();
    await configure('default', { autoscaling: { min: 2, max: 5 } });
    expect((await review('default', { useAsTemplateOnly: true })).blockers).toMatchObject([
      { field: 'useAsTemplateOnly' },
    ]);
    await add('web');
    await configure('default', { useAsTemplateOnly: true });
    expect(await values('default')).toMatchObject({ replicas: 0, autoscaling: null });

    expect((await review('default', { replicas: 1 })).blockers).toMatchObject([{ field: 'replicas' }]);
    expect((await review('default', { autoscaling: { min: 2, max: 3 } })).blockers).toMatchObject([
      { field: 'autoscaling' },
    ]);
    expect(messages((await preview({ type: 'delete-group', group: { name: 'web' } })).blockers)).toContain(
      'the last group that can run pods',
    );
    await meddle('default', { spec: { replicas: 2 } });
    await expect
      .poll(() => row('default'))
      .toMatchObject({ useAsTemplateOnly: true, drift: ['Replicas requested'] });
    await save(sync('default'));
    await add('next');
    expect([await values('default'), await values('next')]).toMatchObject([
      { replicas: 0 },
      { replicas: 1, useAsTemplateOnly: false },
    ]);
  });
});

test("in a topology, one write changes default and its heirs, and the review counts each one's machines", async () => {
  const { save, review, row } = openConsole(await sharedSandbox('v1beta2', 'clusterclass'));
  const name = unique('heir');
  await save({ type: 'create-group', name, origin: {}, settings: {} });
  onTestFinished(async () => void (await save({ type: 'delete-group', group: { name } })));
  await expect.poll(() => row(name)).toMatchObject({ ready: 1, inherits: true, drift: [] });
  expect(
    await review('default', ({ variables }) => ({ variables: { ...variables, diskGiB: 500 } })),
  ).toMatchObject({
    writeCount: 1,
    dryRun: { verdict: 'passed' },
    effects: [{ group: 'default' }, { group: name, replaced: 1 }],
  });
});
