import { beforeAll, describe, expect, test } from 'vitest';
import type { Stored } from '@/testing/admin-client';
import { messages, openConsole, scratchGroup } from '@/testing/console';
import { getGroup, machinesOf, patchGroup } from '@/testing/groups';
import { yamlEdit } from '@/testing/resources';
import { VERSIONS, sharedSandbox, type TestSandbox } from '@/testing/sandbox';

const named = (group: string, kind: string, name: string) => ({
  apiVersion: `${group}cluster.x-k8s.io/v1beta2`,
  kind,
  name,
});
const WORKERS = named('', 'MachineDeployment', 'default');
const CONTROL_PLANE = named('controlplane.', 'KubeadmControlPlane', 'production-control-plane');

type Edit = (object: Stored) => unknown;

function editorOn(sandbox: TestSandbox, options?: Parameters<typeof openConsole>[1]) {
  const deck = openConsole(sandbox, options);
  const reviewOf = async (object: Parameters<typeof yamlEdit>[1], edit: Edit) =>
    deck.preview(await yamlEdit(deck, object, edit));
  return { deck, reviewOf };
}

test.each(VERSIONS)(
  '%s: an edit writes only its own fields, and keeps what others wrote since',
  async (flavour) => {
    const sandbox = await sharedSandbox(flavour);
    const { deck } = editorOn(sandbox);
    const group = await scratchGroup(sandbox);
    const change = await yamlEdit(deck, group, ({ metadata, spec }) => {
      metadata.labels = { ...metadata.labels, mine: 'a' };
      spec.paused = true;
    });
    const before = await patchGroup(sandbox, group, { metadata: { labels: { theirs: 'b' } } });
    const { fields } = await deck.save(change);
    expect(fields.map(({ label }) => label)).toEqual(['metadata.labels.mine', 'spec.paused']);
    const after = await getGroup(sandbox, group);
    expect(after.metadata.labels).toEqual({ ...before.metadata.labels, mine: 'a' });
    expect(after.spec).toEqual({ ...before.spec, paused: true });
    expect((await deck.preview(change)).writeCount).toBe(0);
  },
);

describe('on a plain cluster', () => {
  let sandbox: TestSandbox;
  beforeAll(async () => void (sandbox = await sharedSandbox()));

  test('the same field, changed by both, is a conflict that the operator can win', async () => {
    const { deck } = editorOn(sandbox);
    const group = await scratchGroup(sandbox);
    const change = await yamlEdit(deck, group, ({ spec }) => (spec.template.spec.minReadySeconds = 5));
    await patchGroup(sandbox, group, { spec: { paused: true, template: { spec: { minReadySeconds: 9 } } } });
    const review = await deck.preview(change);
    expect(review.conflicts).toEqual([
      { label: 'spec.template.spec.minReadySeconds', opened: 'not set', theirs: '9', mine: '5' },
    ]);
    expect((await deck.apply(change, review)).status).toBe('reviewed');

    await deck.save(review.override ?? change);
    expect((await getGroup(sandbox, group)).spec).toMatchObject({
      paused: true,
      template: { spec: { minReadySeconds: 5 } },
    });
  });

  test('an edit that replaces machines says so, as the form does', async () => {
    const { deck, reviewOf } = editorOn(sandbox);
    const review = await reviewOf(WORKERS, ({ spec }) => (spec.template.spec.version = 'v1.34.2'));
    const byForm = await deck.review('default', { version: 'v1.34.2' });
    expect(review.effects).toMatchObject([{ group: 'default', replaced: 3 }]);
    expect(review.effects).toEqual(byForm.effects);
    expect(review.warnings.map(({ kind }) => kind)).toEqual(byForm.warnings.map(({ kind }) => kind));

    const repointed = await reviewOf(
      WORKERS,
      ({ spec }) => (spec.template.spec.infrastructureRef.name = 'production-control-plane'),
    );
    expect(repointed.effects).toMatchObject([{ replaced: 3 }]);
    expect(repointed.fields.map(({ label }) => label).join()).toMatch(/default, .*Memory/);
  });

  test('what the API server would put straight back is no change', async () => {
    const { reviewOf } = editorOn(sandbox);
    const review = await reviewOf(WORKERS, ({ spec, status }) => {
      spec.template.spec.version = spec.template.spec.version.slice(1);
      status.replicas = 99;
    });
    expect(review).toMatchObject({
      writeCount: 0,
      effects: [],
      blockers: [],
      warnings: [{ kind: 'status' }],
    });
  });

  test('the guards of the form hold, at apply too', async () => {
    const { deck } = editorOn(sandbox);
    const [machine] = await machinesOf(sandbox, 'default');
    const taint = { key: 'node.kubernetes.io/unreachable', effect: 'NoSchedule', propagation: 'Always' };
    const cases: [Parameters<typeof yamlEdit>[1], Edit, RegExp][] = [
      [CONTROL_PLANE, ({ spec }) => (spec.replicas = 2), /odd number of members/],
      [
        WORKERS,
        ({ spec }) => (spec.template.spec.version = 'v1.35.0'),
        /^default, Kubernetes version: .*cannot be newer/,
      ],
      [WORKERS, ({ spec }) => (spec.template.spec.taints = [taint]), /is reserved/],
      [WORKERS, ({ spec }) => (spec.template.spec.infrastructureRef.name = 'typo'), /typo does not exist/],
      [WORKERS, ({ spec }) => (spec.replica = 4), /spec.replica: .*no such field/],
      [
        named('infrastructure.', 'VSphereMachineTemplate', 'production-default'),
        ({ spec }) => (spec.template.spec.numCPUs = 32),
        /immutable.*Create a copy/,
      ],
      [
        named('', 'Machine', machine?.metadata.name ?? ''),
        ({ spec }) => (spec.version = 'v1.34.2'),
        /MachineSet .* makes it/,
      ],
      [
        {
          ...named('controlplane.', 'KubeadmControlPlane', 'management-control-plane'),
          namespace: 'management',
        },
        ({ spec }) => (spec.replicas = 3),
        /part of management\/management/,
      ],
    ];
    for (const [object, edit, refusal] of cases) {
      const change = await yamlEdit(deck, object, edit);
      const review = await deck.preview(change);
      expect(messages(review.blockers)).toMatch(refusal);
      expect(review.writeCount).toBe(0);
      if (object === WORKERS) expect((await deck.apply(change, review)).status).toBe('reviewed');
    }
  });

  test("an autoscaled group's count is the autoscaler's", async () => {
    const { reviewOf } = editorOn(sandbox);
    const bound = 'cluster.x-k8s.io/cluster-api-autoscaler-node-group';
    const annotations = { [`${bound}-min-size`]: '0', [`${bound}-max-size`]: '3' };
    const group = await scratchGroup(sandbox, { patch: { metadata: { annotations } } });
    expect(messages((await reviewOf(group, ({ spec }) => (spec.replicas = 2))).blockers)).toContain(
      'The autoscaler owns',
    );
    const lowered = await reviewOf(WORKERS, ({ metadata }) =>
      Object.assign(metadata.annotations ?? {}, annotations),
    );
    expect(lowered).toMatchObject({ blockers: [] });
    expect(lowered.consents).toContainEqual(
      expect.objectContaining({ kind: 'fewer-than-two', message: 'Allow fewer than 2' }),
    );
    expect(lowered.warnings.map(({ kind }) => kind)).toContain('fewer-than-two');
  });

  test('shrinking the control plane asks for its name', async () => {
    const { deck } = editorOn(sandbox);
    const change = await yamlEdit(deck, CONTROL_PLANE, ({ spec }) => (spec.replicas = 1));
    const review = await deck.preview(change);
    expect(review).toMatchObject({ confirmName: CONTROL_PLANE.name, effects: [{ removed: 2 }] });
    expect(await deck.apply(change, review, '')).toMatchObject({
      status: 'failed',
      message: `Type ${CONTROL_PLANE.name} to confirm.`,
    });
  });

  test('what no form can do gets a warning', async () => {
    const { reviewOf } = editorOn(sandbox);
    const bootstrap = named('bootstrap.', 'KubeadmConfigTemplate', 'production-default');
    const inPlace = await reviewOf(
      bootstrap,
      ({ spec }) => (spec.template.spec.preKubeadmCommands = ['true']),
    );
    expect(inPlace).toMatchObject({
      effects: [],
      blockers: [],
      warnings: [{ kind: 'template-in-place/no-rollout' }],
    });

    const [machine] = await machinesOf(sandbox, 'default');
    const orphaning = await reviewOf(
      named('', 'Machine', machine?.metadata.name ?? ''),
      ({ metadata }) => delete metadata.finalizers,
    );
    expect(orphaning).toMatchObject({
      warnings: [{ kind: 'finalizer' }],
      consents: [{ kind: 'finalizer', subjects: [{ kind: 'Machine', name: machine?.metadata.name }] }],
    });
  });

  test("marking etcd's only member for repair is refused", async () => {
    const { reviewOf } = editorOn(sandbox, { cluster: { namespace: 'management', name: 'management' } });
    const [member] = await sandbox.management.list('cluster.x-k8s.io/v1beta2', 'Machine', {
      namespace: 'management',
      labelSelector: 'cluster.x-k8s.io/control-plane',
    });
    const review = await reviewOf(named('', 'Machine', member?.metadata.name ?? ''), ({ metadata }) => {
      metadata.annotations = { ...metadata.annotations, 'cluster.x-k8s.io/remediate-machine': '' };
    });
    expect(review.blockers).toMatchObject([{ kind: 'quorum/no-machine-left' }]);
  });

  test('a document for another object, or for one that was replaced, is refused', async () => {
    const { deck, reviewOf } = editorOn(sandbox);
    await expect(reviewOf(WORKERS, ({ metadata }) => (metadata.name = 'infra'))).rejects.toThrow(
      /^Line \d+: metadata.name: This names another object/,
    );
    const change = await yamlEdit(deck, WORKERS, ({ spec }) => (spec.replicas = 4));
    const { uid = '' } = (await getGroup(sandbox, 'default')).metadata;
    const ofNamesake = JSON.parse(JSON.stringify(change).replaceAll(uid, 'another-uid'));
    expect(messages((await deck.preview(ofNamesake)).blockers)).toContain('was replaced since');
  });
});

test('a ClusterClass cluster is edited in its topology, and not in what that generates', async () => {
  const sandbox = await sharedSandbox('v1beta2', 'clusterclass');
  const { deck, reviewOf } = editorOn(sandbox);
  const cluster = named('', 'Cluster', sandbox.cluster.name);
  const [generated] = await sandbox.management.list(WORKERS.apiVersion, WORKERS.kind, {
    labelSelector: 'topology.cluster.x-k8s.io/deployment-name=default',
  });
  const direct = await reviewOf(
    { ...WORKERS, name: generated?.metadata.name ?? '' },
    ({ spec }) => spec.replicas++,
  );
  expect(direct.blockers).toMatchObject([{ kind: 'generated/by-class', path: ['spec', 'replicas'] }]);

  const entries = ({ spec }: Stored) => spec.topology.workers.machineDeployments;
  const isDefault = ({ name }: Stored) => name === 'default';
  const grown = await reviewOf(cluster, (object) => entries(object).find(isDefault).replicas++);
  expect(grown).toMatchObject({ blockers: [], effects: [{ group: 'default', added: 1 }] });
  const removed = await reviewOf(cluster, (object) =>
    entries(object).splice(entries(object).findIndex(isDefault), 1),
  );
  expect(removed).toMatchObject({
    confirmName: 'default',
    effects: [{ removed: (await deck.row('default'))?.desired }],
  });

  const patched = await reviewOf(named('', 'ClusterClass', 'vsphere-standard'), ({ spec }) =>
    spec.patches[0].definitions[0].jsonPatches.push({
      op: 'add',
      path: '/spec/template/spec/numCPUs',
      value: 8,
    }),
  );
  expect(patched.effects.map(({ group, replaced }) => [group, replaced])).toEqual(
    (await deck.groups()).items.map(({ name, desired }) => [name, desired]),
  );
});

test('the YAML of someone who may not read the object is never parsed', async () => {
  const sandbox = await sharedSandbox();
  const { kubeconfig } = await sandbox.createIdentity({ rules: [] });
  const object = {
    group: 'cluster.x-k8s.io',
    kind: 'MachineDeployment',
    name: 'default',
    namespace: 'fleet',
  };
  const change = { type: 'edit-resource', object, from: '{', to: '{' };
  await expect(openConsole(sandbox, { kubeconfig }).preview(change)).rejects.toThrow('is forbidden');
  await expect(openConsole(sandbox).preview(change)).rejects.toThrow('Line 1');
});
