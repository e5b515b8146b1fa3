// What commit 09455a8 stored opens whole: today's code reads it from a real API server, and acts on it.
import { readFileSync } from 'node:fs';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { releasedObjects, restoreObjects } from '@/compatibility/records';
import { listActivity } from '@/server/queries/activity/activity';
import { listNodes } from '@/server/queries/nodes/nodes';
import { readTerms } from '@/server/queries/placement/editor';
import { listWorkloads } from '@/server/queries/placement/placement';
import { readNodeConfigForm } from '@/server/queries/node-config/pools';
import type { Json, Stored } from '@/testing/admin-client';
import { EVERYTHING } from '@/testing/console';
import { has, is, requiring, rule, termsOf } from '@/testing/placement-rules';
import { openRollouts } from '@/testing/rollouts';
import { sharedSandbox, type TestSandbox } from '@/testing/sandbox';

const RELEASE = '09455a8';

let sandbox: TestSandbox;
beforeAll(async () => {
  sandbox = await sharedSandbox();
});

/** Restores a file, and opens its Cluster. The management cluster also stands in for that Cluster's own. */
async function open(file: string) {
  const { management, kubeconfigs } = sandbox;
  onTestFinished(await restoreObjects(management, RELEASE, file));
  const objects = releasedObjects(RELEASE, file);
  const name = objects.find(({ kind }) => kind === 'Cluster')?.metadata.name;
  const context = parse(readFileSync(kubeconfigs.management, 'utf8'))['current-context'];
  const app = openRollouts(sandbox, {
    cluster: name ? { namespace: file, name } : { namespace: '-', name: 'local' },
    workloadContexts: name ? { [`${file}/${name}`]: context } : {},
  });

  function released(kind: string, start: string) {
    const object = objects.find((each) => each.kind === kind && each.metadata.name.startsWith(start));
    if (!object) throw new Error(`${file} has no ${kind} ${start}.`);
    return object;
  }

  return {
    ...app,
    objects,
    released,
    /** The same object as it is in the cluster now. */
    current(kind: string, start: string) {
      const { apiVersion, metadata } = released(kind, start);
      return management.get(apiVersion, kind, metadata.name, file);
    },
    nodeConfig: async (pool: string) =>
      (await readNodeConfigForm(app.session, app.cluster, { ...EVERYTHING, pool })).values,
  };
}

const annotation = ({ metadata }: Stored, name: string) =>
  JSON.parse(metadata.annotations?.[`nodedeck.dev/${name}`] ?? 'null');

const historyIn = ({ data }: Stored) => JSON.parse(data['history.json']);

test("a group's settings open, and an edit keeps the others", async () => {
  const { form, configure, released, current } = await open('family');
  const overrides = ['/minReadySeconds', '/progressDeadlineSeconds', '/revisionHistoryLimit'];
  expect((await form('default')).values).toMatchObject({ useAsTemplateOnly: true, overrides: null });
  expect((await form('web')).values).toMatchObject({
    os: 'Windows',
    overrides,
    progressDeadlineSeconds: 900,
    revisionHistoryLimit: 5,
  });

  await configure('web', { revisionHistoryLimit: 7, os: 'Linux' });
  const [before, after] = [released('MachineDeployment', 'web'), await current('MachineDeployment', 'web')];
  expect(annotation(after, 'created-by')).toEqual(annotation(before, 'created-by'));
  expect(annotation(after, 'rollout')).toEqual({ ...annotation(before, 'rollout'), revisionHistoryLimit: 7 });
  expect(annotation(after, 'family')).toEqual({ version: 1, overrides });
});

test('the Events of a change are one entry under Activity', async () => {
  const { session, cluster, objects } = await open('family');
  const events = objects.filter(({ kind }) => kind === 'Event');
  const { items } = await listActivity(session, cluster, { ...EVERYTHING, only: 'changes' });
  expect(items.filter(({ uid }) => uid === events[0].metadata.labels?.['nodedeck.dev/change'])).toMatchObject(
    [
      {
        user: 'admin',
        message: events[0].message,
        lastSeenAt: events[0].lastTimestamp,
        objects: events.map(({ involvedObject: { kind, name } }) => `${kind} ${name}`),
      },
    ],
  );
});

test('exported priorities need no new export, and count as ours when they do', async () => {
  const { preview, configure } = await open('family');
  expect(await preview({ type: 'export-priorities' })).toMatchObject({ blockers: [], writeCount: 0 });

  await configure('default', { useAsTemplateOnly: false });
  const { writeCount, warnings } = await preview({ type: 'export-priorities' });
  expect(writeCount).toBe(1);
  expect(warnings.map(({ kind }) => kind)).not.toContain('foreign-priorities');
});

test('every file in a bootstrap template opens as its setting, and is replaced where it stands', async () => {
  const { form, nodeConfig, save, released, current } = await open('bootstrap');
  const startupScript = '#!/bin/sh\necho "Grüße" > /etc/motd\n';
  const settings = {
    startupScript,
    afterJoinScript: '#!/bin/bash\ndisks=(/dev/sd?)\necho "${#disks[@]}"\n',
    kubelet: {
      maxPods: 200,
      evictionHard: {
        'memory.available': '500Mi',
        'nodefs.available': '10%',
        'nodefs.inodesFree': '5%',
        'imagefs.available': '15%',
        'imagefs.inodesFree': '5%',
      },
    },
  };
  expect(await nodeConfig('web')).toEqual(expect.objectContaining({ ...settings, files: {} }));
  expect((await form('web')).values).toMatchObject({
    startupScript,
    nodeAnnotations: { 'example.com/rack': 'r12' },
  });
  expect((await nodeConfig('patched')).kubelet).toEqual({ podPidsLimit: 4096, maxPods: 64 });

  const to = { startupScript: 'true', afterJoinScript: 'false', kubelet: { maxPods: 50 } };
  await save({ type: 'configure-nodes', groups: [{ name: 'web' }], from: settings, to });
  expect(await nodeConfig('web')).toMatchObject(to);
  const { apiVersion, kind, spec } = released('KubeadmConfigTemplate', 'web');
  const { name } = (await current('MachineDeployment', 'web')).spec.template.spec.bootstrap.configRef;
  const rewritten = await sandbox.management.get(apiVersion, kind, name, 'bootstrap');
  const withPathsOnly = (config: Json) => ({ ...config, files: config.files.map(({ path }: Json) => path) });
  expect(withPathsOnly(rewritten.spec.template.spec)).toEqual(withPathsOnly(spec.template.spec));
});

test.each([
  { file: 'history', group: 'web', record: 'machinedeployment.web' },
  { file: 'history', group: 'ignition', record: 'machinedeployment.ignition' },
  { file: 'control-plane', group: 'shop', record: 'kubeadmcontrolplane.shop' },
  { file: 'topology', group: 'web', record: 'machinedeployment.management-web' },
])(
  'the revisions of $group in $file are listed, and can be rolled back to',
  async ({ file, group, record }) => {
    const { history, released } = await open(file);
    const { current, revisions } = historyIn(released('ConfigMap', `nodedeck-history.${record}`));
    expect(await history(group)).toMatchObject({
      current,
      unrecorded: [],
      items: revisions.map(({ blueprint, successor, capacity, change, ...shown }: Json) => ({
        ...shown,
        obstacle: null,
      })),
    });
  },
);

test('a rollback restores the template, the failure domain and the capacity, and keeps the record', async () => {
  const { save, form, released, current } = await open('history');
  expect((await form('web')).values).toMatchObject({
    autoscaling: { min: 0, max: 3 },
    failureDomain: 'zone-a',
  });
  await save({ type: 'roll-back', group: { name: 'web' }, revision: 1 });

  const { metadata, spec } = await current('MachineDeployment', 'web');
  expect(spec.template.spec.infrastructureRef.name).toBe('web');
  expect(spec.template.spec.failureDomain).toBeUndefined();
  expect(metadata.annotations?.['capacity.cluster-autoscaler.kubernetes.io/cpu']).toBe('2');
  const record = 'nodedeck-history.machinedeployment.web';
  expect(historyIn(await current('ConfigMap', record)).revisions.slice(1)).toEqual(
    historyIn(released('ConfigMap', record)).revisions,
  );
});

test("a rollback takes a control plane's kubeadm configuration from the template that kept it", async () => {
  const { save, current } = await open('control-plane');
  await save({ type: 'roll-back', group: { name: 'shop' }, revision: 1 });
  expect((await current('KubeadmControlPlane', 'shop')).spec.kubeadmConfigSpec).toEqual({
    ntp: { enabled: true, servers: ['old.example.com'] },
  });
});

test('a rollback in a topology restores the variables, and leaves the withheld one', async () => {
  const { save, form } = await open('topology');
  expect((await form('web')).values).toMatchObject({
    progressDeadlineSeconds: 1200,
    variables: { numCPUs: 8 },
  });
  await save({ type: 'roll-back', group: { name: 'web' }, revision: 1 });
  expect((await form('web')).values.variables).toMatchObject({ numCPUs: 2, adminPassword: 'example' });
});

test('drains and maintenance show with every field, and can be ended', async () => {
  const { session, cluster, released, current, save } = await open('nodes');
  const stored = (node: string, name: string) => {
    const { version, ...fields } = annotation(released('Node', node), name);
    return fields;
  };
  const rows = async () =>
    Object.fromEntries((await listNodes(session, cluster, EVERYTHING)).items.map((row) => [row.name, row]));
  await expect.poll(rows).toMatchObject({
    'in-maintenance': {
      maintenance: stored('in-maintenance', 'maintenance'),
      drain: stored('in-maintenance', 'drain'),
    },
    'drain-cancelled': { drain: stored('drain-cancelled', 'drain') },
    'drain-interrupted': { drain: stored('drain-interrupted', 'drain') },
  });

  await save({ type: 'cancel-drain', nodes: ['drain-interrupted'] });
  expect(annotation(await current('Node', 'drain-interrupted'), 'drain')).toEqual({
    ...annotation(released('Node', 'drain-interrupted'), 'drain'),
    phase: 'cancelled',
    cancelledBy: 'admin',
  });

  expect(released('Machine', 'in-maintenance').metadata.annotations).toHaveProperty([
    'cluster.x-k8s.io/skip-remediation',
  ]);
  await save({ type: 'end-maintenance', nodes: ['in-maintenance'] });
  const [node, machine] = [
    await current('Node', 'in-maintenance'),
    await current('Machine', 'in-maintenance'),
  ];
  expect(node.spec.unschedulable).toBeUndefined();
  expect({ ...node.metadata.annotations, ...machine.metadata.annotations }).toEqual({});
});

const deployment = (name: string) => ({ kind: 'Deployment' as const, name });

test('placement terms open at both levels, and their workloads are in sync', async () => {
  const { session, cluster } = await open('placement');
  const namespace = 'placement';
  const own = async (name: string) =>
    (await readTerms(session, cluster, { namespace, ...deployment(name) })).workload?.own;
  expect((await readTerms(session, cluster, { namespace })).namespace).toEqual(
    rule({
      required: [[is('tier', 'shop')]],
      preferred: [{ weight: 50, term: [is('zone', 'a')] }],
      tolerations: [
        { key: 'dedicated', operator: 'Equal', value: 'shop', effect: 'NoExecute', tolerationSeconds: 60 },
      ],
    }),
  );
  expect(await own('adopted')).toEqual(requiring([is('disk', 'ssd')]));
  expect(await own('converted')).toEqual(requiring([is('disk', 'nvme')]));
  expect(await own('replacing')).toEqual(
    rule({
      required: [
        [has('gpu'), { key: 'cores', operator: 'Gt', values: ['8'] }],
        [{ ...is('metadata.name', 'big-1'), field: true }],
      ],
      replace: true,
    }),
  );
  const states = async () =>
    (await listWorkloads(session, cluster, { ...EVERYTHING, namespace })).items.map(({ sync }) => sync);
  await expect.poll(states).toEqual(['in-sync', 'in-sync', 'in-sync']);
});

test("a workload's placement can be rolled back, and the namespace's removed without a trace", async () => {
  const { save, current } = await open('placement');
  const namespace = 'placement';
  const podSpec = async (name: string) => (await current('Deployment', name)).spec.template.spec;

  await save({ type: 'roll-back-placement', namespace, workload: deployment('converted') });
  expect((await podSpec('converted')).nodeSelector).toEqual({ disk: 'nvme' });
  expect(termsOf(await current('Deployment', 'converted'))).toEqual([[is('tier', 'shop')]]);

  await save({ type: 'set-placement', namespace, to: rule({}) });
  const adopted = await current('Deployment', 'adopted');
  expect(termsOf(adopted)).toEqual([[is('disk', 'ssd')]]);
  expect((await podSpec('adopted')).tolerations).toBeUndefined();
  expect(annotation(adopted, 'placement')).toBeNull();
});
