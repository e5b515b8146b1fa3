import { describe, expect, test } from 'vitest';
import type { GroupSettings } from '@/lib/capi/settings/values';
import { valueAt, withValue } from '@/lib/base/path';
import { messages, openConsole, scratchGroup } from '@/testing/console';
import { getGroup, machinesOf, patchGroup, waitForReady } from '@/testing/groups';
import { FLAVOURS, sharedSandbox } from '@/testing/sandbox';
import { publicKind } from '@/lib/plan/kinds';

const MIN = 'cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size';
const MAX = 'cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size';

type Stored = [path: string, value: unknown];

/** An edit, and what it must store below `spec` in v1beta2 and in v1beta1. */
const FIELDS: [Partial<GroupSettings>, Stored, Stored][] = [
  [
    { maxSurge: '25%' },
    ['rollout.strategy.rollingUpdate.maxSurge', '25%'],
    ['strategy.rollingUpdate.maxSurge', '25%'],
  ],
  [
    { maxUnavailable: 2 },
    ['rollout.strategy.rollingUpdate.maxUnavailable', 2],
    ['strategy.rollingUpdate.maxUnavailable', 2],
  ],
  [
    { deleteOrder: 'Oldest' },
    ['deletion.order', 'Oldest'],
    ['strategy.rollingUpdate.deletePolicy', 'Oldest'],
  ],
  [{ strategy: 'OnDelete' }, ['rollout.strategy.type', 'OnDelete'], ['strategy.type', 'OnDelete']],
  [{ minReadySeconds: 30 }, ['template.spec.minReadySeconds', 30], ['minReadySeconds', 30]],
  [
    { nodeDrainTimeout: 5400 },
    ['template.spec.deletion.nodeDrainTimeoutSeconds', 5400],
    ['template.spec.nodeDrainTimeout', '1h30m0s'],
  ],
  [
    { nodeVolumeDetachTimeout: 90 },
    ['template.spec.deletion.nodeVolumeDetachTimeoutSeconds', 90],
    ['template.spec.nodeVolumeDetachTimeout', '1m30s'],
  ],
  [
    { nodeDeletionTimeout: 0 },
    ['template.spec.deletion.nodeDeletionTimeoutSeconds', 0],
    ['template.spec.nodeDeletionTimeout', '0s'],
  ],
  [
    { failureDomain: 'zone-b' },
    ['template.spec.failureDomain', 'zone-b'],
    ['template.spec.failureDomain', 'zone-b'],
  ],
  [{ maxInFlight: '50%' }, ['remediation.maxInFlight', '50%'], ['strategy.remediation.maxInFlight', '50%']],
  [{ version: 'v1.34.1' }, ['template.spec.version', 'v1.34.1'], ['template.spec.version', 'v1.34.1']],
];

describe.each(FLAVOURS)('worker settings on %s', (flavour) => {
  async function setUp(options = {}) {
    const sandbox = await sharedSandbox(flavour);
    const group = await scratchGroup(sandbox, options);
    return {
      sandbox,
      group,
      ...openConsole(sandbox),
      stored: () => getGroup(sandbox, group),
      old: sandbox.apiVersion === 'v1beta1',
    };
  }

  test('each field changes its own path, and nothing else', async () => {
    const { group, configure, form, stored, old } = await setUp();
    for (const [edit, inNew, inOld] of FIELDS) {
      const [path, value] = old ? inOld : inNew;
      const { spec } = await stored();
      const review = await configure(group.name, edit);
      expect(review.dryRun.verdict).toBe('passed');
      expect((await stored()).spec).toEqual(withValue(spec, path.split('.'), value));
      expect((await form(group.name)).values).toMatchObject(edit);
    }
  });

  test('clearing fields removes them, with the parent that they leave empty', async () => {
    const { group, configure, stored } = await setUp();
    const { spec } = await stored();
    await configure(group.name, { nodeDrainTimeout: 60, nodeDeletionTimeout: 5, roles: ['gpu'] });
    await configure(group.name, { nodeDrainTimeout: null, nodeDeletionTimeout: null, roles: [] });
    expect((await stored()).spec).toEqual(spec);
  });

  test('the two dropped fields are stored natively where they exist, and else in our annotation', async () => {
    const { group, configure, form, stored, old } = await setUp();
    const edit = { progressDeadlineSeconds: 120, revisionHistoryLimit: 4 };
    await configure(group.name, edit);
    const { spec, metadata } = await stored();
    const annotation = metadata.annotations?.['nodedeck.dev/rollout'];
    expect(old ? spec : JSON.parse(annotation ?? '')).toMatchObject(old ? edit : { version: 1, ...edit });
    expect(old ? annotation : spec.progressDeadlineSeconds).toBeUndefined();
    expect((await form(group.name)).values).toMatchObject(edit);
  });

  test('scaling touches only the count, and roles then reach the same nodes in place', async () => {
    const { sandbox, group, configure, stored, row } = await setUp({
      replicas: 3,
      patch: { spec: { template: { metadata: { labels: { team: 'a' } } } } },
    });
    const uids = (await waitForReady(sandbox, group)).map(({ metadata }) => metadata.uid);
    const { spec } = await stored();
    const review = await configure(group.name, { replicas: 4 });
    expect(review.effects).toMatchObject([{ added: 1, removed: 0, replaced: 0 }]);
    expect(review.writeCount).toBe(1);
    expect((await stored()).spec).toEqual({ ...spec, replicas: 4 });
    await expect.poll(() => row(group.name)).toMatchObject({ desired: 4, nodes: 4, ready: 4 });

    expect((await configure(group.name, { roles: ['gpu', 'ingress'] })).effects).toEqual([]);
    const labelSelector = `node-role.kubernetes.io/gpu,node-role.kubernetes.io/ingress`;
    await expect.poll(() => sandbox.workload.list('v1', 'Node', { labelSelector })).toHaveLength(4);
    expect((await machinesOf(sandbox, group)).map(({ metadata }) => metadata.uid)).toEqual(
      expect.arrayContaining(uids),
    );
  });

  test('the range is written and removed as a pair, and neither moves the count', async () => {
    const { group, configure, review, stored } = await setUp();
    const entering = await configure(group.name, { autoscaling: { min: 2, max: 6 } });
    expect(entering.warnings.map(({ kind }) => kind)).toEqual(['outside-range', 'no-autoscaler/range']);
    expect(await stored()).toMatchObject({
      metadata: { annotations: { [MIN]: '2', [MAX]: '6' } },
      spec: { replicas: 0 },
    });
    expect(messages((await review(group.name, { replicas: 3 })).blockers)).toContain(
      'The autoscaler owns this count',
    );

    await configure(group.name, { autoscaling: null });
    const { metadata, spec } = await stored();
    expect([metadata.annotations?.[MIN], metadata.annotations?.[MAX], spec.replicas]).toEqual([
      undefined,
      undefined,
      0,
    ]);
  });

  test('labels and annotations take the route that reaches the nodes', async () => {
    const { sandbox, group, configure, form, stored, old } = await setUp({ replicas: 1 });
    const node = async () =>
      sandbox.workload.get('v1', 'Node', (await waitForReady(sandbox, group))[0].metadata.name);
    const first = await node();
    const inPlace = {
      nodeLabels: { 'node.cluster.x-k8s.io/tier': 'web' },
      nodeAnnotations: { 'node.cluster.x-k8s.io/note': 'a b' },
    };
    expect((await configure(group.name, inPlace)).effects).toEqual([]);
    await expect.poll(node).toMatchObject({
      metadata: {
        uid: first.metadata.uid,
        labels: inPlace.nodeLabels,
        annotations: inPlace.nodeAnnotations,
      },
    });

    const atJoin = {
      nodeLabels: { ...inPlace.nodeLabels, disk: 'ssd' },
      nodeAnnotations: { ...inPlace.nodeAnnotations, owner: "it's $(me) {{ x }}" },
    };
    const review = await configure(group.name, atJoin);
    expect(review.effects).toMatchObject([{ replaced: 1 }]);
    expect(messages(review.notes)).toContain('disk: set through the bootstrap template');
    const name = valueAt(await stored(), 'spec.template.spec.bootstrap.configRef.name'.split('.')) as string;
    expect(name).not.toBe(group.bootstrap.name);
    const config = (await sandbox.management.get(group.bootstrap.apiVersion, group.bootstrap.kind, name)).spec
      .template.spec;
    expect(config.joinConfiguration.nodeRegistration.kubeletExtraArgs).toEqual(
      old ? { 'node-labels': 'disk=ssd' } : [{ name: 'node-labels', value: 'disk=ssd' }],
    );
    expect(config.postKubeadmCommands.join()).not.toContain('$(me)');
    expect((await form(group.name)).values).toMatchObject(atJoin);
    await expect.poll(node).toMatchObject({ metadata: { labels: atJoin.nodeLabels } });
  });

  test('control plane settings go to their paths, and a percentage is stored as a number', async () => {
    const { sandbox, configure, review, groups, old } = await setUp();
    const [{ name, desired }] = (await groups()).items;
    const apiVersion = `controlplane.cluster.x-k8s.io/${sandbox.apiVersion}`;
    const stored = async () => (await sandbox.management.get(apiVersion, 'KubeadmControlPlane', name)).spec;
    const original = await stored();
    const edit = {
      maxRetry: 3,
      retryPeriod: 120,
      minHealthyPeriod: 7200,
      nodeDrainTimeout: 300,
      nodeLabels: { 'node.cluster.x-k8s.io/a': 'b' },
    };
    const { from } = (await openConsole(sandbox).edit(name, edit)) as { from: Partial<GroupSettings> };
    expect((await configure(name, { ...edit, maxSurge: '30%' })).effects).toEqual([]);
    const metadata = { labels: edit.nodeLabels };
    expect(await stored()).toMatchObject(
      old
        ? {
            rolloutStrategy: { rollingUpdate: { maxSurge: 1 } },
            remediationStrategy: { maxRetry: 3, retryPeriod: '2m0s', minHealthyPeriod: '2h0m0s' },
            machineTemplate: { metadata, nodeDrainTimeout: '5m0s' },
          }
        : {
            rollout: { strategy: { rollingUpdate: { maxSurge: 1 } } },
            remediation: { maxRetry: 3, retryPeriodSeconds: 120, minHealthyPeriodSeconds: 7200 },
            machineTemplate: { metadata, spec: { deletion: { nodeDrainTimeoutSeconds: 300 } } },
          },
    );
    await configure(name, from);
    expect(await stored()).toMatchObject(original);

    expect((await review(name, { replicas: 4 })).blockers).toMatchObject([
      { field: 'replicas', message: expect.stringContaining('odd') },
    ]);
    const growing = await review(name, { replicas: 5 });
    expect(growing).toMatchObject({
      effects: [{ added: 5 - (desired ?? 0) }],
      dryRun: { verdict: 'passed' },
    });
    expect(messages(growing.warnings)).toContain('survives 2 failures');
  });

  test('skew rules refuse what Cluster API would accept and then wait on', async () => {
    const { group, review, groups } = await setUp();
    const [controlPlane] = (await groups()).items;
    const refusal = async (name: string, version: string) =>
      messages((await review(name, { version })).blockers);
    expect(await refusal(group.name, 'v1.35.0')).toContain('Upgrade the control plane first');
    expect(await refusal(group.name, 'v1.33.0')).toContain('same minor version');
    expect(await refusal(controlPlane.name, 'v1.36.0')).toContain('Go to v1.35 first');
    expect(await refusal(controlPlane.name, 'v1.33.5')).toContain('cannot go back');
    const upgrade = await review(controlPlane.name, { version: 'v1.35.1' });
    expect(upgrade.effects).toMatchObject([{ replaced: controlPlane.desired }]);
    expect(upgrade.warnings.map(({ kind }) => kind)).toEqual(
      expect.arrayContaining(['version-skew/workers-next', 'image/other-version']),
    );
  });
});

test('switching to Manual keeps the count that the autoscaler set after the form opened', async () => {
  const sandbox = await sharedSandbox();
  const group = await scratchGroup(sandbox, {
    patch: { metadata: { annotations: { [MIN]: '1', [MAX]: '3' } } },
  });
  const { edit, save } = openConsole(sandbox);
  const change = await edit(group.name, { autoscaling: null });
  await patchGroup(sandbox, group, { spec: { replicas: 1 } });
  const { effects, notes } = await save(change);
  expect(effects).toEqual([]);
  expect(notes).toMatchObject([{ message: expect.stringContaining('has now, which is 1 machine.') }]);
  expect((await getGroup(sandbox, group)).spec.replicas).toBe(1);
});

test('shrinking a control plane warns, and needs its name typed', async () => {
  const sandbox = await sharedSandbox();
  const { edit, preview, apply } = openConsole(sandbox);
  const change = await edit('production-control-plane', { replicas: 1 });
  const review = await preview(change);
  expect(review.warnings.map(({ kind }) => kind)).toContain('shrink-control-plane');
  expect(review.warnings.map(({ kind }) => publicKind(kind))).not.toContain('shrink-management');
  expect(await apply(change, review, 'production')).toMatchObject({
    status: 'failed',
    message: 'Type production-control-plane to confirm.',
  });
});

test("shrinking the management cluster's control plane warns that it can break that cluster", async () => {
  const sandbox = await sharedSandbox('v1beta1');
  const { review, groups } = openConsole(sandbox);
  const [{ name, desired }] = (await groups()).items;
  const patch = (replicas: number | null, paused: string | null) =>
    sandbox.management.patch('controlplane.cluster.x-k8s.io/v1beta1', 'KubeadmControlPlane', name, {
      metadata: { annotations: { 'cluster.x-k8s.io/paused': paused } },
      spec: { replicas },
    });
  await patch(3, '');
  const { warnings } = await review(name, { replicas: 1 }).finally(() => patch(desired, null));
  expect(messages(warnings)).toContain(
    'This is the management cluster, and shrinking its control plane can break it',
  );
});
