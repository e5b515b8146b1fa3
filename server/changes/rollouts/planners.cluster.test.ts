import { describe, expect, it } from 'vitest';
import { readFreeze } from '@/server/queries/rollouts/rollouts';
import { messages, scratchGroup } from '@/testing/console';
import { conditionOf, getGroup, machineNames, patchGroup, waitForReady } from '@/testing/groups';
import { openRollouts } from '@/testing/rollouts';
import { VERSIONS, sharedSandbox } from '@/testing/sandbox';
import { scratchControlPlane, scratchEntry } from '@/testing/scratch-clusters';

const PAUSED = 'cluster.x-k8s.io/paused';
const restartOf = ({ spec }: Record<string, { rolloutAfter?: string; rollout?: { after?: string } }>) =>
  spec?.rolloutAfter ?? spec?.rollout?.after;

describe.each(VERSIONS)('on %s', (flavour) => {
  it('pauses and resumes workers, and offers a control plane its own pause and restart', async () => {
    const sandbox = await sharedSandbox(flavour);
    const app = openRollouts(sandbox);
    const group = await scratchGroup(sandbox, { replicas: 1 });
    await expect.poll(() => machineNames(sandbox, group.name)).toHaveLength(1);
    await app.save({ type: 'pause-rollout', group });
    expect((await getGroup(sandbox, group)).spec.paused).toBe(true);
    expect(messages((await app.preview({ type: 'restart-rollout', group })).blockers)).toContain(
      'Resume it first',
    );

    await patchGroup(sandbox, group, { metadata: { annotations: { [PAUSED]: 'false' } } });
    await app.save({ type: 'resume-rollout', group });
    const { spec, metadata } = await getGroup(sandbox, group);
    expect([spec.paused, metadata.annotations?.[PAUSED]]).toEqual([undefined, undefined]);

    // Only reviewed, which includes a dry run: the seeded control plane must stay as it is.
    const field =
      sandbox.apiVersion === 'v1beta1' ? '{"spec":{"rolloutAfter":' : '{"spec":{"rollout":{"after":';
    for (const name of [group.name, `${sandbox.cluster.name}-control-plane`]) {
      const review = await app.preview({ type: 'restart-rollout', group: { name } });
      expect(review).toMatchObject({
        dryRun: { verdict: 'passed' },
        commands: expect.stringContaining(field),
      });
      expect(review.effects[0]?.replaced).toBeGreaterThan(0);
    }
  });

  it('freezes a cluster, and lifts the freeze apart from the pause of its control plane or with it', async () => {
    const sandbox = await sharedSandbox(flavour);
    const plane = await scratchControlPlane(sandbox);
    const app = openRollouts(sandbox, { cluster: plane.cluster });
    const pauses = async () => [
      (await plane.getCluster()).spec.paused,
      (await plane.get()).metadata.annotations?.[PAUSED],
    ];
    const group = { name: plane.name };

    await app.save({ type: 'freeze-cluster' });
    await expect.poll(() => readFreeze(app.session, plane.cluster)).toMatchObject({ frozen: true });
    expect(messages((await app.save({ type: 'pause-rollout', group })).warnings)).toContain(
      'also stops its scaling',
    );
    expect(await pauses()).toEqual([true, 'true']);

    expect(messages((await app.save({ type: 'unfreeze-cluster' })).notes)).toContain(
      `still holds ${plane.name}`,
    );
    expect(await pauses()).toEqual([undefined, 'true']);

    await app.save({ type: 'freeze-cluster' });
    expect((await app.save({ type: 'resume-rollout', group })).consents).toMatchObject([
      { kind: 'resume-cluster', message: `Resume all of ${plane.name}` },
    ]);
    expect(await pauses()).toEqual([undefined, undefined]);
  });
});

it('scales under a paused rollout until a new template waits, and finishes on Resume, which also frees a MachineSet', async () => {
  const sandbox = await sharedSandbox();
  const app = openRollouts(sandbox);
  const group = await scratchGroup(sandbox, { replicas: 1 });
  const [first] = await waitForReady(sandbox, group);
  const holds = async (to: object) =>
    (await app.configure(group.name, to)).foresight.predictions.filter(({ kind }) => kind === 'paused');
  await app.save({ type: 'pause-rollout', group });
  expect(await holds({ replicas: 2 })).toEqual([]);
  await waitForReady(sandbox, group);

  await app.resize(group.name, 4);
  for (const edit of [{ replicas: 3 }, { roles: ['batch'] }])
    expect(messages(await holds(edit))).toContain('neither scales the group nor changes it in place');
  await expect.poll(async () => conditionOf(await getGroup(sandbox, group), 'ScalingUp').status).toBe('True');
  await expect
    .poll(() => app.rollout(group.name))
    .toMatchObject({ pauses: ['rollout'], progress: { desired: 3, old: 2, newReady: 0 } });

  const [set] = first?.metadata.ownerReferences ?? [];
  await sandbox.management.patch(group.apiVersion, 'MachineSet', set?.name ?? '', {
    metadata: { annotations: { [PAUSED]: '' } },
  });
  expect((await app.save({ type: 'resume-rollout', group })).effects).toMatchObject([
    { added: 1, replaced: 2 },
  ]);
  await expect.poll(async () => (await app.rollout(group.name))?.progress).toBeNull();
  expect(await machineNames(sandbox, group.name)).not.toContain(first?.metadata.name);
});

it('replaces only the outdated machines under OnDelete, and none while their template is missing', async () => {
  const sandbox = await sharedSandbox('v1beta1');
  const app = openRollouts(sandbox);
  const group = await scratchGroup(sandbox, {
    replicas: 1,
    patch: { spec: { strategy: { type: 'OnDelete' } } },
  });
  const change = { type: 'replace-outdated', group } as const;
  const [old] = await waitForReady(sandbox, group);
  expect(messages((await app.preview(change)).blockers)).toContain('No machine is outdated');

  await app.resize(group.name, 4);
  await app.configure(group.name, { replicas: 2 });
  await expect.poll(() => app.rollout(group.name)).toMatchObject({ progress: { old: 1, newReady: 1 } });
  const kept = (await machineNames(sandbox, group.name)).find((name) => name !== old?.metadata.name);

  const bootstrap = await sandbox.management.get(
    group.bootstrap.apiVersion,
    group.bootstrap.kind,
    group.name,
  );
  await sandbox.management.delete(bootstrap.apiVersion, bootstrap.kind, group.name);
  expect(messages((await app.preview(change)).blockers)).toContain('no new machine could be made');
  await sandbox.management.create({ ...bootstrap, metadata: { name: group.name } });

  expect(await app.save(change)).toMatchObject({
    writeCount: 1,
    consents: [
      {
        kind: 'delete-outdated-machines',
        subjects: [{ kind: 'Machine' }],
        message: 'Drain and delete 1 machine',
      },
    ],
  });
  await expect.poll(() => machineNames(sandbox, group.name)).not.toContain(old?.metadata.name);
  expect((await waitForReady(sandbox, group)).map(({ metadata }) => metadata.name)).toContain(kept);
});

it.each(['v1beta2', 'v1beta1'] as const)(
  'pauses, restarts and rolls back a ClusterClass group in %s, where its controller lets that stand',
  async (flavour) => {
    const sandbox = await sharedSandbox(flavour, 'clusterclass');
    const app = openRollouts(sandbox);
    const entry = await scratchEntry(sandbox, 1);
    const group = { name: entry.name };
    const deployment = () => getGroup(sandbox, entry.deployment);
    const templateName = async () => (await deployment()).spec.template.spec.infrastructureRef.name;
    const [old] = await waitForReady(sandbox, entry.deployment);
    const original = await templateName();

    const annotate = (value: string | null) =>
      sandbox.management.patch(`cluster.x-k8s.io/${flavour}`, 'Cluster', sandbox.cluster.name, {
        metadata: { annotations: { [PAUSED]: value } },
      });
    await annotate('');
    const held = await app.review(entry.name, { replicas: 2 }).finally(() => annotate(null));
    expect(messages(held.foresight.predictions)).toContain('its topology is not acted on');

    await app.save({ type: 'pause-rollout', group });
    // A revision counts as fully Ready only once the controller has seen its last edit.
    await waitForReady(sandbox, entry.deployment);
    await app.configure(entry.name, ({ variables }) => ({ variables: { ...variables, numCPUs: 6 } }));
    await expect.poll(templateName).not.toBe(original);
    expect((await deployment()).spec.paused).toBe(true);
    expect((await app.history(entry.name)).items).toMatchObject([
      { fullyReady: true, changes: [{ label: 'Variable numCPUs', before: '2', after: '6' }] },
    ]);
    const resized = await templateName();
    // The topology makes a third template rather than return to the first, so the machine goes after all.
    expect((await app.save({ type: 'roll-back', group, revision: 1 })).effects).toMatchObject([
      { replaced: 1 },
    ]);
    expect((await entry.get()).variables).toBeUndefined();
    await expect.poll(templateName).not.toBe(resized);
    expect(await templateName()).not.toBe(original);

    await entry.set('metadata', { annotations: { [PAUSED]: '' } });
    await expect.poll(async () => (await deployment()).metadata.annotations).toHaveProperty([PAUSED]);
    await app.save({ type: 'resume-rollout', group });
    await expect.poll(async () => (await deployment()).metadata.annotations).not.toHaveProperty([PAUSED]);

    const [renewed] = await waitForReady(sandbox, entry.deployment);
    expect(renewed?.metadata.name).not.toBe(old?.metadata.name);
    const restart = await app.save({ type: 'restart-rollout', group, at: new Date().toISOString() });
    expect(restart.effects).toMatchObject([{ replaced: 1 }]);
    await expect.poll(() => machineNames(sandbox, entry.deployment)).not.toContain(renewed?.metadata.name);
    const { spec } = await deployment();
    expect(restartOf({ spec })).toBe(restart.fields[0]?.after);
    expect((spec.rollout ?? spec).strategy.rollingUpdate.maxSurge).toBe(2);
    expect((await entry.get()).rollout?.after).toBe(flavour === 'v1beta2' ? restartOf({ spec }) : undefined);
  },
);
