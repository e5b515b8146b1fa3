import { describe, expect, onTestFinished, test } from 'vitest';
import { defineCrd, GROUPS } from '@/sandbox/crds/define';
import * as s from '@/sandbox/crds/schema';
import { openProxy } from '@/testing/connection';
import { EVERYTHING, messages, openConsole, scratchGroup } from '@/testing/console';
import { patchGroup, providerFault, setNodeReady, waitForReady } from '@/testing/groups';
import { sharedSandbox } from '@/testing/sandbox';
import { scratchNamespace } from '@/testing/store';
import { unique } from '@/testing/unique';
import { listClusters } from '@/server/queries/clusters/clusters';

describe.each(['v1beta2', 'v1beta1'] as const)('on %s', (flavour) => {
  test('with 3 of 5 unhealthy under a limit of 40%, it lists the 3 and says that repair is suspended', async () => {
    const sandbox = await sharedSandbox(flavour);
    const group = await scratchGroup(sandbox, { replicas: 5 });
    const sick = (await waitForReady(sandbox, group)).slice(0, 3).map(({ metadata }) => metadata.name);
    await Promise.all(sick.map((node) => setNodeReady(sandbox, node, 'False', 600)));
    const { configure, row } = openConsole(sandbox);
    const conditions = [{ type: 'Ready', status: 'False', timeout: 300 }];
    await configure(group.name, {
      healthChecks: [
        { name: group.name, conditions, startupTimeout: null, maxUnhealthy: '40%', unhealthyRange: null },
      ],
    });
    onTestFinished(() => sandbox.management.delete(group.apiVersion, 'MachineHealthCheck', group.name));

    await expect
      .poll(() => row(group.name))
      .toMatchObject({
        nodes: 5,
        ready: 2,
        health: [{ healthy: 2, expected: 5, unhealthy: expect.arrayContaining(sick) }],
      });
    const notice = messages((await row(group.name))?.notices ?? []);
    expect(notice).toMatch(/Repair is suspended.* 3 .*limit of 2/);
    for (const node of sick) expect(notice).toContain(node);
  });

  test('a machine without progress past the deadline shows ProgressDeadlineExceeded, until it comes up', async () => {
    const sandbox = await sharedSandbox(flavour);
    const group = await scratchGroup(sandbox, {
      replicas: 1,
      patch: providerFault({ hold: 'provisioning' }),
    });
    const { configure, row } = openConsole(sandbox);
    await expect
      .poll(() => row(group.name))
      .toMatchObject({ activity: 'Scaling up', machines: 1, nodes: 0, notices: [] });
    await configure(group.name, { progressDeadlineSeconds: 1 });
    await expect
      .poll(() => row(group.name))
      .toMatchObject({ notices: [{ kind: 'ProgressDeadlineExceeded' }] });
    await patchGroup(sandbox, group, providerFault({}));
    await expect.poll(() => row(group.name)).toMatchObject({ activity: null, ready: 1, notices: [] });
  });
});

test('a group behind the control plane, on the image of the newer version, is told to upgrade', async () => {
  const sandbox = await sharedSandbox();
  const group = await scratchGroup(sandbox, {
    patch: { spec: { template: { spec: { version: 'v1.33.5' } } } },
  });
  const { row } = openConsole(sandbox);
  await expect
    .poll(async () => messages((await row(group.name))?.notices ?? []))
    .toMatch(/upgrade to v1.34.3.*\n.*shows Kubernetes v1.34.3, but the group runs v1.33.5\.$/);
});

test('a user who may see one namespace and no CRDs gets the groups and the forms, and can save', async () => {
  const sandbox = await sharedSandbox();
  const group = await scratchGroup(sandbox);
  const rules = [
    { apiGroups: [...Object.values(GROUPS), ''], resources: ['*'], verbs: ['get', 'list', 'watch', 'patch'] },
  ];
  const { kubeconfig } = await sandbox.createIdentity({ namespace: 'fleet', rules });
  const { session, row, form, configure } = openConsole(sandbox, { kubeconfig });
  await expect.poll(() => row('infra')).toMatchObject({ desired: 2, ready: 2 });
  expect((await listClusters(session, EVERYTHING)).items.map(({ name }) => name)).toEqual(['production']);
  expect((await form(group.name)).template?.schema.properties).toHaveProperty('memoryMiB');
  expect((await configure(group.name, { minReadySeconds: 3 })).dryRun.verdict).toBe('passed');
});

test('while a workload cluster is out of reach, Ready is unknown, and its groups still show and save', async () => {
  const sandbox = await sharedSandbox();
  const group = await scratchGroup(sandbox);
  const proxy = await openProxy(sandbox.workload.kubeconfig);
  await proxy.down();
  const { session, groups, row, configure } = openConsole(sandbox, {
    kubeconfigFiles: [sandbox.kubeconfigs.management, proxy.kubeconfig],
    workloadContexts: { 'fleet/production': 'production' },
  });
  await expect
    .poll(groups)
    .toMatchObject({ state: 'stale', sources: { groups: { state: 'live' }, nodes: { state: 'stale' } } });
  expect(await row('infra')).toMatchObject({ desired: 2, machines: 2, nodes: null, ready: null });
  expect(await listClusters(session, EVERYTHING)).toMatchObject({
    state: 'live',
    items: [
      { name: 'production', provider: 'vSphere', version: 'v1.34.3', controlPlane: { ready: 3, desired: 3 } },
      { name: 'management' },
    ],
  });
  await configure(group.name, { minReadySeconds: 3 });
  await proxy.up();
  await expect.poll(() => row('infra')).toMatchObject({ nodes: 2, ready: 2 });
});

test.each([
  ['HostedControlPlane', { replicas: s.integer('Pods.') }, { replicas: 2 }],
  ['ManagedControlPlane', { region: s.text('Where it runs.') }, { region: 'north' }],
])('a %s is listed with its own counts, and is scaled only if it has one', async (kind, fields, spec) => {
  const sandbox = await sharedSandbox('v1beta1');
  const { management } = sandbox;
  await sandbox.installCrd(
    defineCrd({
      group: GROUPS.controlPlane,
      kind,
      version: 'v1beta1',
      spec: s.object('A control plane.', fields),
    }),
  );
  const { namespace } = await scratchNamespace(management);
  const metadata = { name: unique('hosted'), namespace };
  const type = { apiVersion: `${GROUPS.controlPlane}/v1beta1`, kind };
  await management.create({ ...type, metadata, spec });
  await management.patch(
    type.apiVersion,
    kind,
    metadata.name,
    { status: { readyReplicas: 1 } },
    { namespace, subresource: 'status' },
  );
  await management.create({
    apiVersion: `${GROUPS.core}/v1beta1`,
    kind: 'Cluster',
    metadata,
    spec: { controlPlaneRef: { ...type, ...metadata } },
  });
  onTestFinished(() => management.delete(`${GROUPS.core}/v1beta1`, 'Cluster', metadata.name, namespace));

  const { row, form, configure } = openConsole(sandbox, { cluster: metadata });
  const desired = 'replicas' in spec ? spec.replicas : null;
  await expect.poll(() => row(metadata.name)).toMatchObject({ kind, desired, reportedReady: 1, nodes: 0 });
  const { unsupported } = await form(metadata.name);
  expect(unsupported.nodeDrainTimeout).toContain(kind);
  expect(unsupported.replicas).toBe(desired ? undefined : `A ${kind} has no count to set.`);
  if (!desired) return;
  await configure(metadata.name, { replicas: 4 });
  expect((await management.get(type.apiVersion, kind, metadata.name, namespace)).spec).toEqual({
    replicas: 4,
  });
});
