import { randomUUID } from 'node:crypto';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { Change } from '@/lib/api/changes';
import type { CreateGroup } from '@/lib/features/groups/schemas';
import { readNewGroupForm } from '@/server/queries/groups/form';
import { openProxy } from '@/testing/connection';
import { messages, openConsole, scratchGroup } from '@/testing/console';
import { getGroup, machinesOf, patchGroup, VSPHERE_SPEC, waitForReady } from '@/testing/groups';
import { PROVIDER_FIXTURES } from '@/testing/provider-fixtures';
import { hybridSandbox } from '@/testing/hybrid';
import { VERSIONS, sharedSandbox, type TestSandbox } from '@/testing/sandbox';
import { unique } from '@/testing/unique';

const CHECK = {
  name: '',
  conditions: [{ type: 'Ready', status: 'False', timeout: 300 }],
  startupTimeout: null,
  maxUnhealthy: '40%',
  unhealthyRange: null,
};

const creation = (source: string, settings: CreateGroup['settings'], more = {}): CreateGroup => ({
  type: 'create-group',
  name: unique('new'),
  origin: { source },
  settings,
  ...more,
});
const deletion = (name: string): Change => ({ type: 'delete-group', group: { name } });

/** The kinds of all that exists under a group's name. */
async function kindsNamed({ management, apiVersion }: TestSandbox, name: string) {
  const kinds = {
    '': ['MachineDeployment', 'MachineHealthCheck'],
    'bootstrap.': ['KubeadmConfigTemplate'],
    'infrastructure.': ['VSphereMachineTemplate'],
  };
  const lists = Object.entries(kinds).flatMap(([prefix, names]) =>
    names.map((kind) => management.list(`${prefix}cluster.x-k8s.io/${apiVersion}`, kind)),
  );
  return (await Promise.all(lists))
    .flat()
    .filter(({ metadata }) => metadata.name.startsWith(name))
    .map(({ kind }) => kind);
}

test.each(VERSIONS)(
  'on %s one review adds a whole group, and another deletes all that was its own',
  async (flavour) => {
    const sandbox = await sharedSandbox(flavour);
    const source = await scratchGroup(sandbox, {
      patch: { metadata: { labels: { 'kustomize.toolkit.fluxcd.io/name': 'clusters' } } },
    });
    const { configure, save, apply, preview, form } = openConsole(sandbox);
    await configure(source.name, { nodeDrainTimeout: 120, roles: ['batch'] });
    const settings = {
      replicas: 1,
      template: { ...VSPHERE_SPEC, numCPUs: 4 },
      nodeLabels: { disk: 'ssd' },
      startupScript: '#!/bin/bash\necho "${#PATH}" é\n',
      joinTaints: [{ key: 'gpu', effect: 'NoSchedule' as const }],
    };
    const change = creation(source.name, { ...settings, healthChecks: [CHECK] });
    const { name } = change;

    const review = await save(change);
    expect(review).toMatchObject({ writeCount: 4, effects: [{ added: 1 }], dryRun: { verdict: 'passed' } });
    expect(await apply(change, review)).toMatchObject({ status: 'applied' });
    expect(await kindsNamed(sandbox, name)).toEqual([
      'MachineDeployment',
      'MachineHealthCheck',
      'KubeadmConfigTemplate',
      'VSphereMachineTemplate',
    ]);
    const { values, owner } = await form(name);
    expect(values).toMatchObject({
      ...settings,
      nodeDrainTimeout: 120,
      roles: ['batch'],
      healthChecks: [{ name, maxUnhealthy: '40%', conditions: CHECK.conditions }],
    });
    expect(owner).toBeUndefined();
    const [machine] = await waitForReady(sandbox, name);
    expect(await sandbox.workload.get('v1', 'Node', machine.metadata.name)).toMatchObject({
      metadata: { labels: { disk: 'ssd' } },
      spec: { taints: settings.joinTaints },
      status: { capacity: { cpu: '4' } },
    });

    const leaving = await preview(deletion(name));
    expect(leaving).toMatchObject({
      confirmName: name,
      effects: [{ removed: 1, going: [{ name: machine.metadata.name }] }],
    });
    expect(await apply(deletion(name), leaving, '')).toMatchObject({ status: 'failed' });
    expect(await apply(deletion(name), leaving)).toMatchObject({ status: 'applied' });
    await expect.poll(() => kindsNamed(sandbox, name)).toEqual([]);
    expect(await machinesOf(sandbox, name)).toEqual([]);
  },
);

describe('adding', () => {
  test('is all or nothing', async () => {
    const sandbox = await sharedSandbox();
    const proxy = await openProxy(sandbox.kubeconfigs.management);
    const { preview, apply } = openConsole(sandbox, { kubeconfig: proxy.kubeconfig });
    const change = creation('default', { healthChecks: [CHECK] });
    proxy.always(
      { method: 'POST', path: 'machinedeployments', mutates: true },
      { type: 'status', code: 500 },
    );
    expect(await apply(change, await preview(change))).toMatchObject({ status: 'failed', standing: [] });
    expect(proxy.requests.filter(({ method }) => method === 'DELETE')).toHaveLength(3);
    expect(await kindsNamed(sandbox, change.name)).toEqual([]);
  });

  test.each(['', 'GPU', 'a_b', 'x'.repeat(64), 'infra'])(
    'refuses the name "%s" at the field',
    async (name) => {
      const { preview } = openConsole(await sharedSandbox());
      expect((await preview(creation('default', {}, { name }))).blockers).toMatchObject([{ field: 'name' }]);
    },
  );

  test('an autoscaled group starts at its minimum', async () => {
    const sandbox = await sharedSandbox();
    const { save } = openConsole(sandbox);
    const change = creation('default', { autoscaling: { min: 0, max: 4 } }, { allowFewerThanTwo: true });
    expect((await save(change)).effects).toEqual([]);
    expect(await getGroup(sandbox, change.name)).toMatchObject({
      spec: { replicas: 0 },
      metadata: { annotations: { 'capacity.cluster-autoscaler.kubernetes.io/cpu': '4' } },
    });
    await save(deletion(change.name));
  });

  test('takes a provider that no group uses yet, but not for default or infra', async () => {
    const sandbox = await hybridSandbox();
    const source = await scratchGroup(sandbox);
    const { session, cluster, preview, save } = openConsole(sandbox);
    const { kind, spec } = PROVIDER_FIXTURES.filter(({ name }) => name === 'Shturval')[0];
    const origin = { source: source.name, provider: kind.kind };
    const form = await readNewGroupForm(session, cluster, origin);
    expect(form).toMatchObject({
      template: { ref: { kind: kind.kind } },
      providers: expect.arrayContaining([kind.kind]),
    });
    expect([form.providers[0], form.values.template]).toEqual(['VSphereMachineTemplate', {}]);

    expect(
      (await preview(creation('', { template: spec }, { origin, name: `${cluster.name}-infra` }))).blockers,
    ).toMatchObject([{ field: 'provider' }]);
    const change = creation('', { template: spec }, { origin });
    await save(change);
    expect((await getGroup(sandbox, change.name)).spec.template.spec.infrastructureRef.kind).toBe(kind.kind);
    await save(deletion(change.name));
  });
});

describe('deleting', () => {
  test('keeps a template that another group uses', async () => {
    const sandbox = await sharedSandbox();
    const [leaving, staying] = [await scratchGroup(sandbox), await scratchGroup(sandbox)];
    await patchGroup(sandbox, staying, {
      spec: { template: { spec: { infrastructureRef: { name: leaving.name } } } },
    });
    await openConsole(sandbox).save(deletion(leaving.name));
    await expect.poll(() => kindsNamed(sandbox, leaving.name)).toEqual(['VSphereMachineTemplate']);
  });

  test('never takes the control plane', async () => {
    const { preview } = openConsole(await sharedSandbox());
    expect(messages((await preview(deletion('production-control-plane'))).blockers)).toContain(
      'exactly one control plane',
    );
  });
});

describe.each(VERSIONS)('health checks on %s', (flavour) => {
  test('one is turned on, edited and turned off', async () => {
    const sandbox = await sharedSandbox(flavour);
    const group = await scratchGroup(sandbox);
    const { configure } = openConsole(sandbox);
    const stored = () => sandbox.management.find(group.apiVersion, 'MachineHealthCheck', group.name);
    await configure(group.name, { healthChecks: [{ ...CHECK, name: group.name }] });
    await configure(group.name, ({ healthChecks: [check] }) => ({
      healthChecks: [{ ...check, startupTimeout: 900, unhealthyRange: '[1-3]' }],
    }));
    const condition = { type: 'Ready', status: 'False' };
    expect((await stored())?.spec).toMatchObject({
      selector: { matchLabels: { 'cluster.x-k8s.io/deployment-name': group.name } },
      ...(sandbox.apiVersion === 'v1beta1'
        ? {
            unhealthyConditions: [{ ...condition, timeout: '5m0s' }],
            nodeStartupTimeout: '15m0s',
            maxUnhealthy: '40%',
            unhealthyRange: '[1-3]',
          }
        : {
            checks: {
              unhealthyNodeConditions: [{ ...condition, timeoutSeconds: 300 }],
              nodeStartupTimeoutSeconds: 900,
            },
            remediation: { triggerIf: { unhealthyLessThanOrEqualTo: '40%', unhealthyInRange: '[1-3]' } },
          }),
    });
    await configure(group.name, { healthChecks: [] });
    expect(await stored()).toBeUndefined();
  });

  test('a shared one is found by its selector, says so, and goes on watching the others', async () => {
    const sandbox = await sharedSandbox(flavour);
    const matchLabels = { tier: randomUUID() };
    const patch = { spec: { template: { metadata: { labels: matchLabels } } } };
    const [one, other] = [await scratchGroup(sandbox, { patch }), await scratchGroup(sandbox, { patch })];
    const name = `any-${matchLabels.tier}`;
    await sandbox.management.create({
      apiVersion: one.apiVersion,
      kind: 'MachineHealthCheck',
      metadata: { name },
      spec: { clusterName: sandbox.cluster.name, selector: { matchLabels } },
    });
    onTestFinished(() => sandbox.management.delete(one.apiVersion, 'MachineHealthCheck', name));
    const { form, configure } = openConsole(sandbox);
    expect((await form(one.name)).sharedChecks).toEqual({ [name]: [other.name] });
    expect(messages((await configure(one.name, { healthChecks: [] })).warnings)).toContain(
      `It stays for ${other.name}`,
    );
    expect((await form(one.name)).values.healthChecks).toEqual([]);
    expect((await form(other.name)).values.healthChecks).toMatchObject([{ name }]);
  });
});

test('deleting a group removes its earlier templates too, except one that another group has taken', async () => {
  const sandbox = await sharedSandbox();
  const other = await scratchGroup(sandbox);
  const { configure, save } = openConsole(sandbox);
  const name = `${other.name}-b`;
  await save({ type: 'create-group', name, origin: { source: other.name }, settings: { replicas: 0 } });
  const { infrastructureRef } = (await getGroup(sandbox, name)).spec.template.spec;
  const spec = { template: { spec: { infrastructureRef } } };
  await sandbox.management.patch(other.apiVersion, other.kind, other.name, { spec });
  for (const numCPUs of [4, 6, 8])
    await configure(name, ({ template }) => ({
      template: { ...template, numCPUs },
      startupScript: `echo ${numCPUs}\n`,
    }));
  await save(deletion(name));
  await expect.poll(() => kindsNamed(sandbox, name)).toEqual(['VSphereMachineTemplate']);
});
