import { afterAll, beforeAll, expect, it } from 'vitest';
import { NO_RULE } from '@/lib/features/placement/rule';
import { PLACEMENT_KEY } from '@/lib/features/placement/stored';
import { listPins } from '@/server/queries/placement/editor';
import { EVERYTHING, messages } from '@/testing/console';
import { labelWorkers } from '@/testing/placement';
import { deployment, openPlacement } from '@/testing/placement-console';
import {
  affinityOf,
  has,
  is,
  PASSWORD,
  podSpecOf,
  PREFERRED,
  REQUIRED,
  requiring,
  rule,
  termsOf,
} from '@/testing/placement-rules';
import { sharedSandbox, type TestSandbox } from '@/testing/sandbox';

const [shop, batch, ssd, nvme] = [
  is('tier', 'shop'),
  is('tier', 'batch'),
  is('disk', 'ssd'),
  is('disk', 'nvme'),
];

let sandbox: TestSandbox;
let nodes: Awaited<ReturnType<typeof labelWorkers>>;
beforeAll(async () => {
  sandbox = await sharedSandbox();
  nodes = await labelWorkers(sandbox);
});
afterAll(() => nodes.unlabel());

it("moves every kind of workload under a namespace's rule, and gives each back what it had", async () => {
  const { add, get, save, setting, nodesOf, listing, annotations } = await openPlacement(sandbox);
  const affinity = {
    nodeAffinity: {
      [REQUIRED]: {
        nodeSelectorTerms: [
          {
            matchExpressions: [
              { key: 'cores', operator: 'Gt', values: ['4'] },
              { key: 'cores', operator: 'Lt', values: ['9'] },
            ],
          },
          { matchFields: [is('metadata.name', nodes.shopHdd)] },
        ],
      },
      [PREFERRED]: [{ weight: 7, preference: { matchExpressions: [ssd] } }],
    },
    podAntiAffinity: {
      [REQUIRED]: [{ topologyKey: 'disk', labelSelector: { matchLabels: { app: 'none' } } }],
    },
  };
  const originals = await Promise.all([
    add('Deployment', 'web', affinityOf([ssd], [nvme])),
    add('StatefulSet', 'db', { affinity }),
    add('DaemonSet', 'agent', affinityOf([has('tier')])),
    add('CronJob', 'report'),
    add('Deployment', 'there', affinityOf([shop]), { replicas: 0 }),
  ]);

  const review = await save(setting(requiring([shop])));
  expect(review.fields.map(({ label }) => label)).toEqual([
    'Required terms',
    'Deployment web restarts',
    'StatefulSet db restarts',
    'DaemonSet agent leaves 1 of its 3 nodes',
    'CronJob report follows at its next run',
  ]);
  expect(review.warnings).toEqual([]);
  expect(termsOf(await get('web'))).toEqual([
    [shop, ssd],
    [shop, nvme],
  ]);
  expect(termsOf(await get('report', 'CronJob'))).toEqual([[shop]]);
  expect((await get('there')).metadata.generation).toBe(1);
  await expect.poll(() => nodesOf('web')).toEqual([nodes.shopSsd]);
  await expect.poll(() => nodesOf('db')).toEqual([nodes.shopHdd]);
  await expect.poll(() => nodesOf('agent')).toEqual([nodes.shopSsd, nodes.shopHdd].sort());
  await expect
    .poll(async () => (await listing()).items.map(({ sync, progress }) => `${sync} ${progress}`))
    .toEqual(originals.map(() => 'in-sync settled'));
  expect(JSON.stringify([review, await listing()])).not.toContain(PASSWORD);

  await save(setting(NO_RULE));
  for (const { kind, metadata, spec } of originals) {
    const now = await get(metadata.name, kind);
    expect(now.spec).toEqual(spec);
    expect(now.metadata.annotations?.[PLACEMENT_KEY]).toBeUndefined();
  }
  expect(await annotations()).toBeUndefined();
});

it('warns of a contradiction, and either cure lets the pod run', async () => {
  const { add, get, preview, save, setting, nodesOf } = await openPlacement(sandbox);
  await add('Deployment', 'job');
  await save(setting(rule({ required: [[shop]], preferred: [{ weight: 5, term: [ssd] }] })));

  const change = setting(requiring([batch]), { workload: deployment('job') });
  const { warnings, options } = await preview(change);
  expect(messages(warnings)).toMatch(
    /Deployment job: The namespace's tier=shop and the workload's tier=batch contradict.*replace.*widen/,
  );
  expect(options.map(({ label }) => label)).toEqual([
    "Replace the namespace's terms for Deployment job",
    "Widen the namespace's term to tier in (shop, batch)",
  ]);

  expect((await save({ ...change, cure: 'replace' })).warnings).toEqual([]);
  expect(podSpecOf(await get('job')).affinity).toEqual(affinityOf([batch]).affinity);
  await expect.poll(() => nodesOf('job')).toEqual([nodes.batchSsd]);

  await add('Deployment', 'other', {}, { replicas: 0 });
  expect((await save({ ...change, cure: 'widen' })).warnings).toEqual([]);
  expect(termsOf(await get('job'))).toEqual([[is('tier', 'shop', 'batch'), batch]]);
  expect(termsOf(await get('other'))).toEqual([[is('tier', 'shop', 'batch')]]);
  await expect.poll(() => nodesOf('job')).toEqual([nodes.batchSsd]);
});

it('says what is wrong with terms before anything is written', async () => {
  const { addIdle, preview, save, setting } = await openPlacement(sandbox);
  await addIdle('web', affinityOf([is('disk', 'hdd')]));
  const said = async (...args: Parameters<typeof setting>) => {
    const { blockers, warnings } = await preview(setting(...args));
    return { blockers: messages(blockers), warnings: messages(warnings) };
  };
  const web = { workload: deployment('web') };
  const many = (length: number) => requiring(...Array.from({ length }, (_, index) => [has(`k${index}`)]));

  expect((await said(requiring([batch]))).warnings).toContain(
    'Deployment web: No node matches tier=batch and disk=hdd',
  );
  expect((await said(requiring([shop], [nvme]))).warnings).toBe(
    'Required term 2: No node matches disk=nvme.',
  );
  expect((await said(requiring([shop, batch]), web)).warnings).toContain(
    'tier=shop and tier=batch contradict each other',
  );
  expect((await said(requiring([has('node-role.kubernetes.io/control-plane')]), web)).warnings).toContain(
    'do not tolerate',
  );
  expect((await said(requiring([]))).blockers).toContain('scheduling.nodeAffinity.required.0');
  for (const namespace of [undefined, '*'])
    await expect(said(NO_RULE, { namespace })).rejects.toThrow('no cluster-wide level');
  await save(setting(many(16)));
  expect((await said(many(17), web)).blockers).toContain('272 pairings');
});

it('shows why a pod is Pending, fails at the deadline, and rolls the namespace back', async () => {
  const { add, get, save, setting, nodesOf, row } = await openPlacement(sandbox);
  await add('Deployment', 'web', affinityOf([ssd]), {
    progressDeadlineSeconds: 1,
    strategy: { type: 'Recreate' },
  });
  await add('StatefulSet', 'db', affinityOf([ssd]));
  await save(setting(requiring([shop])));
  await expect.poll(() => nodesOf('db')).toEqual([nodes.shopSsd]);

  await save(setting(requiring([is('tier', 'gone')])));
  const blame = { verdict: 'alone', terms: [{ source: 'namespace', term: 'tier=gone' }] };
  await expect.poll(() => row('web')).toMatchObject({ progress: 'failed', pending: { blame } });
  await expect.poll(() => row('db')).toMatchObject({ progress: 'pending', pending: { blame } });

  // A second bad edit does not become the way back.
  await save(setting(requiring([is('tier', 'lost')])));
  await expect
    .poll(() => row('db'))
    .toMatchObject({ pending: { blame: { terms: [{ term: 'tier=lost' }] } } });
  const { change } = (await row('web'))?.wayBack ?? expect.unreachable();
  expect(messages((await save(change)).notes)).toContain('The Pending pod db-0 is deleted');
  expect(termsOf(await get('web'))).toEqual([[shop, ssd]]);
  for (const name of ['web', 'db']) {
    await expect.poll(() => nodesOf(name)).toEqual([nodes.shopSsd]);
    await expect.poll(() => row(name)).toMatchObject({ sync: 'in-sync', progress: 'settled' });
  }
});

it("pins to a tainted group, and rolls a workload's own change back whole", async () => {
  const { add, get, save, setting, nodesOf, row, session, cluster } = await openPlacement(sandbox);
  const own = { key: 'own', operator: 'Exists' };
  const original = await add('Deployment', 'web', { nodeSelector: { disk: 'hdd' }, tolerations: [own] });
  const [{ term, tolerations } = expect.unreachable()] = (await listPins(session, cluster, EVERYTHING)).items;

  const review = await save(
    setting(rule({ required: [term], tolerations }), {
      workload: deployment('web'),
      convert: { disk: 'hdd' },
    }),
  );
  expect(review.warnings).toEqual([]);
  await expect.poll(() => nodesOf('web')).toEqual([expect.stringContaining('control-plane')]);
  expect(podSpecOf(await get('web')).tolerations).toEqual([
    own,
    { key: 'node-role.kubernetes.io/control-plane', operator: 'Exists', effect: 'NoSchedule' },
  ]);

  await save((await row('web'))?.wayBack?.change ?? expect.unreachable());
  const restored = await get('web');
  expect(restored.spec).toEqual(original.spec);
  expect(restored.metadata.annotations?.[PLACEMENT_KEY]).toBeUndefined();
});

it("after two bad edits of a workload's own terms, rolls back to those that ran", async () => {
  const { add, get, save, setting, row } = await openPlacement(sandbox);
  await add('Deployment', 'web', affinityOf([ssd]));
  for (const tier of ['gone', 'lost']) {
    await save(setting(requiring([is('tier', tier)]), { workload: deployment('web') }));
    await expect.poll(() => row('web')).toMatchObject({ progress: 'pending', pods: { updated: 1 } });
  }
  await save((await row('web'))?.wayBack?.change ?? expect.unreachable());
  expect(termsOf(await get('web'))).toEqual([[ssd]]);
});

it('without Cluster API, shows new and overwritten workloads as out of sync, and syncs them', async () => {
  const { addIdle, get, patchPodSpec, save, setting, row, namespace } = await openPlacement(
    sandbox,
    sandbox.workload.kubeconfig,
  );
  await addIdle('old');
  await save(setting(requiring([shop])));
  await save(setting(requiring([ssd]), { workload: deployment('old') }));
  await patchPodSpec('old', affinityOf([nvme]));
  await addIdle('new', affinityOf([ssd]));
  await expect
    .poll(async () => [(await row('old'))?.sync, (await row('new'))?.sync])
    .toEqual(['overwritten', 'behind']);

  await save({ type: 'sync-placement', namespace, workload: deployment('old') });
  expect([termsOf(await get('old')), termsOf(await get('new'))]).toEqual([[[shop, ssd]], [[ssd]]]);
  expect((await save({ type: 'sync-placement', namespace })).writeCount).toBe(1);
  expect(termsOf(await get('new'))).toEqual([[shop, ssd]]);
  await expect
    .poll(async () => [(await row('old'))?.sync, (await row('new'))?.sync])
    .toEqual(['in-sync', 'in-sync']);
});

it("loses no one else's edit, and derives nothing from a record that it cannot read", async () => {
  const { addIdle, get, client, preview, save, setting } = await openPlacement(sandbox);
  await addIdle('web');
  await addIdle('later');
  await client.patch('apps/v1', 'Deployment', 'later', {
    metadata: { annotations: { [PLACEMENT_KEY]: '{"version":2}' } },
  });
  expect(messages((await save(setting(requiring([shop])))).warnings)).toContain(
    'Deployment later is damaged',
  );
  expect(termsOf(await get('later'))).toBeUndefined();

  await save(setting(rule({ preferred: [{ weight: 1, term: [ssd] }] }), { from: NO_RULE }));
  expect(termsOf(await get('web'))).toEqual([[shop]]);
  const { conflicts, override } = await preview(setting(requiring([batch]), { from: NO_RULE }));
  expect(conflicts).toEqual([
    { label: 'Required terms', opened: 'none', theirs: 'tier=shop', mine: 'tier=batch' },
  ]);
  await save(override ?? expect.unreachable());
  expect(podSpecOf(await get('web')).affinity.nodeAffinity).toMatchObject({
    [PREFERRED]: [{ weight: 1 }],
    ...affinityOf([batch]).affinity.nodeAffinity,
  });
});

it("needs a consent for a DaemonSet that leaves nodes, unless the namespace's rule leaves DaemonSets out", async () => {
  const { add, get, preview, save, setting, nodesOf } = await openPlacement(sandbox);
  const agent = await add('DaemonSet', 'agent', affinityOf([has('tier')]));
  await add('Deployment', 'web');
  await expect.poll(() => nodesOf('agent')).toHaveLength(3);

  const review = await preview(setting(requiring([batch])));
  expect(review.foresight.severity).toBe('danger');
  expect(messages(review.foresight.predictions)).toContain('leaves 2 of its 3 nodes');
  expect(review.consents).toMatchObject([{ kind: 'daemon-set-leaves', subjects: [{ name: 'agent' }] }]);

  const [{ toggled }] = review.options.filter(({ kind }) => kind === 'skip-daemon-sets');
  expect((await save(toggled)).consents).toEqual([]);
  await expect.poll(() => nodesOf('web')).toEqual([nodes.batchSsd]);
  expect((await get('agent', 'DaemonSet')).spec).toEqual(agent.spec);
});
