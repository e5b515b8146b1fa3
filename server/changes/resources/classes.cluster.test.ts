// Each review is held against what the topology controller then does, whether it is simulated or real.
import { expect, onTestFinished, test } from 'vitest';
import { formatYaml } from '@/lib/base/yaml';
import { FOLDER_VARIABLE } from '@/sandbox/real/folder';
import type { Json, Stored } from '@/testing/admin-client';
import { nodedeck } from '@/testing/command-line';
import { messages, openConsole } from '@/testing/console';
import { machinesOf, waitForReady } from '@/testing/groups';
import { scratchObject, yamlEdit } from '@/testing/resources';
import { sharedSandbox, type TestSandbox } from '@/testing/sandbox';
import { getCluster, scratchEntry } from '@/testing/scratch-clusters';
import { unique } from '@/testing/unique';

const CORE = 'cluster.x-k8s.io/v1beta2';
const REAL = !!process.env[FOLDER_VARIABLE];
const CLASS = { apiVersion: CORE, kind: 'ClusterClass', name: 'vsphere-standard' };

/** A patch to the machines of the groups with these names. */
function patchFor(groups: string[], field: string, valueFrom: Json) {
  const matchResources = { machineDeploymentClass: { names: ['work*'] } };
  const selector = { apiVersion: `infrastructure.${CORE}`, kind: 'VSphereMachineTemplate', matchResources };
  return {
    name: unique(field.toLowerCase()),
    enabledIf: `{{ eq .builtin.machineDeployment.topologyName "${groups.join('" "')}" }}`,
    definitions: [
      { selector, jsonPatches: [{ op: 'add', path: `/spec/template/spec/${field}`, valueFrom }] },
    ],
  };
}

const SHAPES = {
  name: 'shapes',
  required: false,
  schema: {
    openAPIV3Schema: {
      type: 'array',
      default: [{}, {}],
      items: {
        type: 'object',
        properties: { memory: { type: 'integer', default: 4096 }, disk: { type: 'integer', default: 20 } },
      },
    },
  },
};

/** The real controller takes a moment to list a class's variables, and until then it refuses their use. */
async function reconciled({ management }: TestSandbox, name = CLASS.name) {
  await expect
    .poll(() => management.get(CORE, CLASS.kind, name))
    .toSatisfy(({ metadata, status }) => !REAL || status?.observedGeneration === metadata.generation);
}

/** Whatever the test does to the class and to the Cluster's variables is undone, once its own groups have gone. */
async function setUp() {
  const sandbox = await sharedSandbox('v1beta2', 'clusterclass');
  const { management } = sandbox;
  const { spec } = await management.get(CORE, CLASS.kind, CLASS.name);
  const { classRef, variables } = (await getCluster(sandbox)).spec.topology;
  const cluster = { apiVersion: CORE, kind: 'Cluster', name: sandbox.cluster.name };
  onTestFinished(async () => {
    await management.patch(CORE, CLASS.kind, CLASS.name, {
      spec: { patches: spec.patches, variables: spec.variables },
    });
    await reconciled(sandbox);
    await management.patch(CORE, 'Cluster', cluster.name, { spec: { topology: { classRef, variables } } });
  });
  const preview = async (manifests: Json[], ...flags: string[]) => {
    const { stdout, stderr } = await nodedeck(
      ['preview', '-f', '-', '--json', '--kubeconfig', sandbox.kubeconfigs.management, ...flags],
      {
        stdin: manifests.map(formatYaml).join('---\n'),
      },
    );
    expect(stderr).toBe('');
    return JSON.parse(stdout);
  };
  return { sandbox, management, cluster, spec, preview, deck: openConsole(sandbox) };
}

test('the groups that a review names are those that get new machines, of the size that it says', async () => {
  const { sandbox, management, cluster, spec, deck } = await setUp();
  const [a, b] = [await scratchEntry(sandbox, 1), await scratchEntry(sandbox, 1)];
  const machines = () => management.list(CORE, 'Machine');
  const settled = () => Promise.all([a, b].map(({ deployment }) => waitForReady(sandbox, deployment)));
  await settled();

  /** Applies the change, and resolves to the review once exactly the machines that it names have been replaced. */
  async function holds(change: Parameters<typeof deck.save>[0], groups: string[]) {
    const uids = (await machines()).map(({ metadata }) => metadata.uid);
    const review = await deck.save(change);
    expect(review.effects.map(({ group, replaced }) => [group, replaced]).sort()).toEqual(
      groups.map((name) => [name, 1]).sort(),
    );
    const going = review.effects.flatMap((effect) => effect.going.map(({ uid }) => uid));
    const gone = async () => {
      const left = (await machines()).map(({ metadata }) => metadata.uid);
      return uids.filter((uid) => !left.includes(uid)).sort();
    };
    await expect.poll(gone).toEqual(going.sort());
    await reconciled(sandbox);
    await settled();
    expect(await machines()).toHaveLength(uids.length);
    return review.foresight.predictions.flatMap(({ message, details }) => [message, ...details]).join('\n');
  }
  async function sizeOf({ deployment }: typeof a) {
    const [machine] = await machinesOf(sandbox, deployment);
    return (
      await management.get(`infrastructure.${CORE}`, 'VSphereMachine', machine?.spec.infrastructureRef.name)
    ).spec;
  }
  const shapesOf = ({ spec }: Stored) =>
    spec.topology.variables.find(({ name }: Json) => name === 'shapes').value;
  const diskPatch = (factor: number) =>
    patchFor([b.name], 'diskGiB', { template: `{{ mul (index .shapes 1).disk ${factor} }}` });

  // The disk of the second group comes out as it was.
  const memoryPatch = patchFor([a.name], 'memoryMiB', { variable: 'shapes[0].memory' });
  const extend = ({ spec }: Stored) => [
    spec.variables.push(SHAPES),
    spec.patches.push(memoryPatch, diskPatch(2)),
  ];
  expect(await holds(await yamlEdit(deck, CLASS, extend), [a.name])).toContain('2 vCPU and 4 GiB');
  expect(await sizeOf(a)).toMatchObject({ memoryMiB: 4096 });

  const grow = (object: Stored) => shapesOf(object).forEach((shape: Json) => (shape.memory = 6144));
  expect(await holds(await yamlEdit(deck, cluster, grow), [a.name])).toContain('2 vCPU and 6 GiB');
  expect(await sizeOf(a)).toMatchObject({ memoryMiB: 6144 });

  // A rebase, to a class that differs in one patch.
  const current = (await management.get(CORE, CLASS.kind, CLASS.name)).spec;
  const patches = [...spec.patches, memoryPatch, diskPatch(3)];
  const { name } = (
    await management.create({
      ...CLASS,
      name: undefined,
      metadata: { name: unique('next') },
      spec: { ...current, patches },
    })
  ).metadata;
  await reconciled(sandbox, name);
  await holds(await yamlEdit(deck, cluster, ({ spec }) => (spec.topology.classRef.name = name)), [b.name]);
  expect(await sizeOf(b)).toMatchObject({ diskGiB: 60 });

  // The form's override is whole, and what it leaves out falls to the defaults, which are the second group's size.
  await holds(
    await deck.edit(b.name, ({ variables }) => ({
      variables: { ...variables, shapes: [{ memory: 2048 }, {}] },
    })),
    [],
  );
  await holds(await yamlEdit(deck, cluster, (object) => delete shapesOf(object)[0].memory), [a.name]);
  expect(await sizeOf(a)).toMatchObject({ memoryMiB: 4096 });
});

test('a patch that will fail is announced, and Cluster API then stops at it', async () => {
  const { sandbox, deck } = await setUp();
  const change = await yamlEdit(deck, CLASS, ({ spec }) => {
    spec.variables.push({ name: 'folder', required: false, schema: { openAPIV3Schema: { type: 'string' } } });
    spec.patches.push(
      patchFor(['infra'], 'folder', { variable: 'folder' }),
      patchFor(['default'], 'numCPUs', { template: '8' }),
    );
  });
  const { effects, foresight } = await deck.save(change);
  expect(effects).toEqual([]);
  expect(foresight.predictions).toMatchObject([
    {
      kind: 'class',
      severity: 'warning',
      message: expect.stringContaining('the variable folder has no value'),
    },
  ]);
  await expect
    .poll(async () => (await getCluster(sandbox)).status.conditions)
    .toContainEqual(
      expect.objectContaining({
        type: 'TopologyReconciled',
        message: expect.stringContaining('"folder" does not exist'),
      }),
    );
});

test('a count that a manifest drops falls to 1, also for someone who cannot ask the API server', async () => {
  const { sandbox, management, cluster, preview } = await setUp();
  const entry = await scratchEntry(sandbox, 2);
  await waitForReady(sandbox, entry.deployment);
  const { workers } = (await getCluster(sandbox)).spec.topology;
  delete workers.machineDeployments.at(-1).replicas;
  const manifest = {
    apiVersion: CORE,
    kind: 'Cluster',
    metadata: sandbox.cluster,
    spec: { topology: { workers } },
  };
  const { kubeconfig } = await sandbox.createIdentity({
    rules: [{ apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'watch'] }],
  });
  for (const flags of [[], ['--kubeconfig', kubeconfig]])
    expect((await preview([manifest], ...flags)).groups).toMatchObject([{ group: entry.name, removed: 1 }]);
  await management.patch(CORE, 'Cluster', cluster.name, { spec: manifest.spec });
  await expect.poll(() => machinesOf(sandbox, entry.deployment)).toHaveLength(1);
});

/** A frozen cluster in another namespace, with a group `jobs` of one machine. No controller acts on it. */
async function neighbourOf(sandbox: TestSandbox) {
  const namespace = unique('team');
  await sandbox.management.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } });
  const { version } = (await getCluster(sandbox)).spec.topology;
  const make = (kind: string, name: string, spec: Json, labels?: Json) =>
    scratchObject(sandbox, { apiVersion: CORE, kind, metadata: { name, namespace, labels }, spec });
  const topology = {
    classRef: { name: CLASS.name, namespace: sandbox.cluster.namespace },
    version,
    workers: { machineDeployments: [{ name: 'jobs', class: 'worker', replicas: 1 }] },
  };
  await make('Cluster', 'staging', { paused: true, topology });
  const spec = {
    clusterName: 'staging',
    version,
    bootstrap: {
      configRef: { apiGroup: 'bootstrap.cluster.x-k8s.io', kind: 'KubeadmConfigTemplate', name: 'jobs' },
    },
    infrastructureRef: {
      apiGroup: 'infrastructure.cluster.x-k8s.io',
      kind: 'VSphereMachineTemplate',
      name: 'jobs',
    },
  };
  const owned = {
    'topology.cluster.x-k8s.io/owned': '',
    'topology.cluster.x-k8s.io/deployment-name': 'jobs',
  };
  await make(
    'MachineDeployment',
    'jobs',
    {
      clusterName: 'staging',
      replicas: 1,
      selector: { matchLabels: owned },
      template: { metadata: { labels: owned }, spec },
    },
    owned,
  );
  await make('Machine', 'jobs-1', spec, {
    'cluster.x-k8s.io/cluster-name': 'staging',
    'cluster.x-k8s.io/deployment-name': 'jobs',
  });
  return `${namespace}/staging`;
}

test('a change to a class or its template names every cluster that uses it, in any namespace', async () => {
  const { sandbox, spec, deck, preview } = await setUp();
  const neighbour = await neighbourOf(sandbox);
  const adding = (patch: Json) => yamlEdit(deck, CLASS, ({ spec }) => spec.patches.push(patch));
  const there = `The cluster ${neighbour} uses this ClusterClass too. There this replaces 1 machine of jobs.`;

  const onlyThere = await deck.preview(await adding(patchFor(['jobs'], 'numCPUs', { template: '8' })));
  expect(onlyThere).toMatchObject({ effects: [], consents: [{ kind: 'shared/class' }] });
  expect(messages(onlyThere.warnings)).toContain(there);
  expect(onlyThere.foresight.headline).toBe(`Changes the groups of ${neighbour}.`);
  const onlyHere = await deck.preview(await adding(patchFor(['infra'], 'numCPUs', { template: '8' })));
  expect(onlyHere).toMatchObject({ effects: [{ group: 'infra' }], warnings: [] });
  expect(messages(onlyHere.notes)).toContain(`also used by ${neighbour}, where no group changes`);

  const { apiVersion, kind, name } = spec.workers.machineDeployments[0].bootstrap.templateRef;
  const { namespace } = sandbox.cluster;
  const template = {
    apiVersion,
    kind,
    metadata: { name, namespace },
    spec: { template: { spec: { postKubeadmCommands: ['sync'] } } },
  };
  const report = await preview([template]);
  expect(report.groups.map(({ group }: Json) => group)).toEqual(['infra', 'default']);
  expect(report.warnings).toContainEqual({ kind: 'shared', message: expect.stringContaining(there) });
  expect(messages((await preview([template], '--namespace', namespace)).warnings)).toContain(
    `Only the clusters in ${namespace} could be listed`,
  );

  const external = { name: 'vendor', external: { generatePatchesExtension: 'generate.vendor' } };
  const doubtful = await preview([
    {
      apiVersion: CORE,
      kind: CLASS.kind,
      metadata: { name: CLASS.name, namespace },
      spec: { patches: [...spec.patches, external] },
    },
  ]);
  expect(messages(doubtful.warnings)).toMatch(
    /4 machines of .* may be replaced[^]*may replace 1 machine of jobs/,
  );
});
