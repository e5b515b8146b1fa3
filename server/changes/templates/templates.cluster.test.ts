import { describe, expect, onTestFinished, test } from 'vitest';
import type { Change } from '@/lib/api/changes';
import { withValue } from '@/lib/base/path';
import { listImages } from '@/server/readers/images';
import { listTemplates } from '@/server/queries/templates/templates';
import { EVERYTHING, messages, openConsole, scratchGroup } from '@/testing/console';
import {
  currentTemplate,
  getGroup,
  patchGroup,
  VSPHERE_SPEC,
  waitForReady,
  type TestGroup,
} from '@/testing/groups';
import { PROVIDER_FIXTURES } from '@/testing/provider-fixtures';
import { hybridSandbox } from '@/testing/hybrid';
import { VERSIONS, sharedSandbox, type TestSandbox } from '@/testing/sandbox';

const CAPACITY = 'capacity.cluster-autoscaler.kubernetes.io/';

async function capacityOf(sandbox: TestSandbox, group: TestGroup) {
  const entries = Object.entries((await getGroup(sandbox, group)).metadata.annotations ?? {});
  return Object.fromEntries(
    entries.flatMap(([key, value]) =>
      key.startsWith(CAPACITY) ? [[key.slice(CAPACITY.length), value]] : [],
    ),
  );
}

test.each(VERSIONS)('on %s a resize makes a new template, and the machines roll to it', async (flavour) => {
  const sandbox = await sharedSandbox(flavour);
  const group = await scratchGroup(sandbox, { replicas: 1 });
  const { configure, row } = openConsole(sandbox);
  const [old] = await waitForReady(sandbox, group);
  const original = await currentTemplate(sandbox, group);
  await expect
    .poll(() => row(group.name))
    .toMatchObject({ desired: 1, nodes: 1, ready: 1, size: '2 vCPU · 8 GiB' });

  const review = await configure(group.name, ({ template }) => ({
    template: { ...template, memoryMiB: 32768 },
  }));
  expect(review.fields).toEqual([{ label: 'Memory', before: '8 GiB', after: '32 GiB' }]);
  expect(review.effects).toMatchObject([
    { replaced: 1, going: [{ uid: old.metadata.uid }], pace: { fewestAvailable: 1, mostExisting: 2 } },
  ]);
  expect((await currentTemplate(sandbox, group)).metadata.name).toMatch(
    new RegExp(`^${group.name}-[a-z0-9]{6}$`),
  );
  expect((await sandbox.management.get(original.apiVersion, original.kind, group.name)).spec).toEqual(
    original.spec,
  );

  const [fresh] = await waitForReady(sandbox, group);
  expect(fresh.metadata.uid).not.toBe(old.metadata.uid);
  expect((await sandbox.workload.get('v1', 'Node', fresh.metadata.name)).status.capacity.memory).toBe('32Gi');
});

describe.each(PROVIDER_FIXTURES)('$name', ({ kind, apiVersion, spec, edit }) => {
  test('the new template differs from the old in the edited field alone', async () => {
    const sandbox = await hybridSandbox();
    const group = await scratchGroup(sandbox, {
      name: `as-long-as-yandex-allows-${kind.kind.toLowerCase()}`.padEnd(57, 'x'),
      template: { apiVersion, kind: kind.kind, spec },
    });
    const before = await currentTemplate(sandbox, group);
    const review = await openConsole(sandbox).configure(group.name, ({ template }) => ({
      template: withValue(template, edit.path, edit.value),
    }));
    expect(review.fields).toHaveLength(1);
    const after = await currentTemplate(sandbox, group);
    expect(after.metadata.name).not.toBe(before.metadata.name);
    expect(after.spec).toEqual(withValue(before.spec, ['template', 'spec', ...edit.path], edit.value));
  });
});

test('a path that the live schema lacks is never written', async () => {
  const sandbox = await sharedSandbox();
  const group = await scratchGroup(sandbox);
  const { blockers, writeCount } = await openConsole(sandbox).review(group.name, {
    template: { ...VSPHERE_SPEC, colour: 'red' },
  });
  expect({ blockers, writeCount }).toMatchObject({
    blockers: [{ field: 'template', path: ['colour'] }],
    writeCount: 0,
  });
});

test('a copy carries no mark by which a GitOps tool would prune it', async () => {
  const sandbox = await sharedSandbox();
  const group = await scratchGroup(sandbox);
  const labels = { 'kustomize.toolkit.fluxcd.io/name': 'clusters', team: 'a' };
  await sandbox.management.patch(group.template.apiVersion, group.template.kind, group.name, {
    metadata: { labels },
  });
  await openConsole(sandbox).configure(group.name, { template: { ...VSPHERE_SPEC, numCPUs: 4 } });
  expect((await currentTemplate(sandbox, group)).metadata.labels).toEqual({
    team: 'a',
    'cluster.x-k8s.io/cluster-name': 'production',
  });
});

describe('autoscaling from zero', () => {
  const FROM_ZERO = [{ autoscaling: { min: 0, max: 3 } }, { allowFewerThanTwo: true }] as const;

  test('writes the capacity annotations, and every later change keeps them true', async () => {
    const sandbox = await sharedSandbox();
    const group = await scratchGroup(sandbox);
    const { configure } = openConsole(sandbox);
    await configure(group.name, ...FROM_ZERO);
    expect(await capacityOf(sandbox, group)).toEqual({ cpu: '2', memory: '8192Mi' });

    await patchGroup(sandbox, group, { metadata: { annotations: { [`${CAPACITY}labels`]: 'from=cloud' } } });
    await configure(group.name, {
      template: { ...VSPHERE_SPEC, numCPUs: 8, pciDevices: [{ vGPUProfile: 'grid_t4-4c' }] },
      roles: ['gpu'],
      nodeLabels: { disk: 'ssd' },
      taints: [{ key: 'gpu', value: 'yes', effect: 'NoSchedule', propagation: 'Always' }],
    });
    expect(await capacityOf(sandbox, group)).toEqual({
      cpu: '8',
      memory: '8192Mi',
      'gpu-count': '1',
      'gpu-type': 'nvidia.com/gpu',
      labels: 'from=cloud,node-role.kubernetes.io/gpu=,disk=ssd',
      taints: 'gpu=yes:NoSchedule',
    });

    await configure(group.name, { template: VSPHERE_SPEC, roles: [], nodeLabels: {}, taints: [] });
    expect(await capacityOf(sandbox, group)).toEqual({ cpu: '2', memory: '8192Mi', labels: 'from=cloud' });
  });

  test('asks for a size that the template does not tell', async () => {
    const sandbox = await sharedSandbox();
    const { numCPUs, memoryMiB, ...unsized } = VSPHERE_SPEC;
    const group = await scratchGroup(sandbox, { template: { spec: unsized } });
    const { configure, review } = openConsole(sandbox);
    expect((await review(group.name, ...FROM_ZERO)).blockers).toMatchObject([{ field: 'capacity' }]);
    await configure(group.name, FROM_ZERO[0], {
      ...FROM_ZERO[1],
      capacity: { cpus: 4, memoryBytes: 2 ** 34 },
    });
    expect(await capacityOf(sandbox, group)).toEqual({ cpu: '4', memory: '16384Mi' });
  });
});

describe.each(['v1beta2', 'v1beta1'] as const)('the list of templates on %s', (flavour) => {
  async function setUp(options = {}) {
    const sandbox = await sharedSandbox(flavour);
    const group = await scratchGroup(sandbox);
    const { apiVersion, kind } = group.template;
    const name = `${group.name}-spare`;
    await sandbox.management.create({
      apiVersion,
      kind,
      metadata: { name },
      spec: { template: { spec: { ...VSPHERE_SPEC, template: `${name}-image` } } },
    });
    onTestFinished(() => sandbox.management.delete(apiVersion, kind, name));
    const console = openConsole(sandbox, options);
    const deletion: Change = { type: 'delete-templates', templates: [{ kind, name }] };
    const rowOf = async (wanted: string) =>
      (await listTemplates(console.session, console.cluster, EVERYTHING)).items.find(
        (row) => row.name === wanted,
      );
    return {
      ...console,
      sandbox,
      group,
      name,
      deletion,
      rowOf,
      exists: async () => !!(await sandbox.management.find(apiVersion, kind, name)),
    };
  }

  test('lists a bootstrap template only once nothing uses it, and deletes it', async () => {
    const { sandbox, session, cluster, group, name, save, preview } = await setUp();
    const { apiVersion, kind } = group.bootstrap;
    const spec = { template: { spec: { format: 'cloud-config' } } };
    await sandbox.management.create({ apiVersion, kind, metadata: { name }, spec });
    const listed = async (include) =>
      (await listTemplates(session, cluster, { ...EVERYTHING, q: group.name, include })).items
        .filter((row) => row.kind === kind)
        .map((row) => row.name);
    await expect.poll(() => listed('unused-bootstrap')).toEqual([name]);
    expect(await listed()).toEqual([]);

    const deletion = (name) => ({ type: 'delete-templates', templates: [{ kind, name }] });
    expect(messages((await preview(deletion(group.name))).blockers)).toContain('is in use by');
    await save(deletion(name));
    expect(await sandbox.management.find(apiVersion, kind, name)).toBeUndefined();
  });

  test('says who uses each, offers their images, and deletes an unused one', async () => {
    const { session, cluster, group, name, rowOf, deletion, save, exists } = await setUp();
    await expect
      .poll(() => rowOf(group.name))
      .toMatchObject({ usedBy: [`MachineDeployment ${group.name}`], deletable: false });
    await expect
      .poll(() => rowOf(name))
      .toMatchObject({ usedBy: [], deletable: true, size: '2 vCPU · 8 GiB' });
    expect((await listImages(session, cluster, { kind: group.template.kind })).options).toContainEqual({
      value: `${name}-image`,
    });
    await save(deletion);
    expect(await exists()).toBe(false);
  });

  test("checks again at apply, where another cluster's old MachineSet counts too", async () => {
    const { sandbox, group, name, deletion, preview, apply, exists } = await setUp();
    const review = await preview(deletion);
    const machine = {
      ...withValue((await getGroup(sandbox, group)).spec.template.spec, ['infrastructureRef', 'name'], name),
      clusterName: 'other',
    };
    const labels = { set: name };
    await sandbox.management.create({
      apiVersion: group.apiVersion,
      kind: 'MachineSet',
      metadata: { name },
      spec: {
        clusterName: 'other',
        replicas: 0,
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: machine },
      },
    });
    onTestFinished(() => sandbox.management.delete(group.apiVersion, 'MachineSet', name));
    expect(await apply(deletion, review)).toMatchObject({
      review: { blockers: [{ message: `${name} is in use by MachineSet ${name}.` }] },
    });
    expect(await exists()).toBe(true);
  });

  test('refuses when it cannot tell', async () => {
    const sandbox = await sharedSandbox(flavour);
    const resources = [
      'clusters',
      'machines',
      'machinedeployments',
      'kubeadmcontrolplanes',
      'vspheremachinetemplates',
    ];
    const { kubeconfig } = await sandbox.createIdentity({
      rules: [
        {
          apiGroups: ['cluster.x-k8s.io', 'controlplane.cluster.x-k8s.io', 'infrastructure.cluster.x-k8s.io'],
          resources,
          verbs: ['get', 'list', 'watch', 'delete'],
        },
      ],
    });
    const { name, rowOf, deletion, preview } = await setUp({ kubeconfig });
    await expect.poll(() => rowOf(name)).toMatchObject({ usedBy: [], deletable: false });
    expect(messages((await preview(deletion)).blockers)).toContain('Cannot tell whether');
  });
});
