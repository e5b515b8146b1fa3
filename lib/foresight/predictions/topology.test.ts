import { describe, expect, test } from 'vitest';
import { ANNOTATION } from '@/lib/capi/api';
import { machineSizeAfter } from '@/lib/capi/machine-size';
import { joinTraits } from '@/lib/capi/node-traits';
import type { Json } from '@/testing/admin-client';
import { NOW } from '@/testing/foresight/review';
import { patch, topologyChange, type SourceEdit, type Sources } from '@/testing/foresight/topology';
import { runAtOnce } from '@/lib/base/steps';
import { foresee } from '@/lib/foresight/foresee';
import { machineEffects } from '@/lib/foresight/machines/machines';
import { transitionOf } from '@/lib/foresight/transition';
import { describeForesight } from '@/lib/foresight/wording';

function review(change: SourceEdit, given?: SourceEdit) {
  const { snapshot, writes } = topologyChange(change, given);
  const effects = machineEffects(snapshot, writes, NOW);
  const impact = { disruptions: [], reboots: [] };
  const transition = transitionOf({ cluster: snapshot.ref, writes, impact, snapshot, effects }, NOW);
  const { headline, predictions } = describeForesight(runAtOnce(foresee(transition)));
  const ofClass = predictions.filter(({ kind }) => kind === 'class');
  const groupChange = (name: string): Json => transition.groupChanges.find((each) => each.name === name);
  return {
    effects,
    headline,
    replaced: Object.fromEntries(
      effects.filter(({ replaced }) => replaced).map(({ group, replaced }) => [group, replaced]),
    ),
    warnings: ofClass.filter(({ severity }) => severity === 'warning').map(({ message }) => message),
    notes: ofClass.filter(({ severity }) => severity === 'info').map(({ message }) => message),
    sizeOf: (name: string) => machineSizeAfter(groupChange(name)),
    labelsOf: (name: string) => joinTraits(groupChange(name).after).labels,
  };
}

const topology = ({ cluster }: Sources) => cluster.spec.topology;
const roles = (sources: Sources) => topology(sources).variables[0].value.roles;
const entry = (sources: Sources, name: string) =>
  topology(sources).workers.machineDeployments.find((each: Json) => each.name === name);
const adding =
  (added: Json): SourceEdit =>
  ({ clusterClass }) =>
    clusterClass.spec.patches.push(added);
const setNote: SourceEdit = (sources) => topology(sources).variables.push({ name: 'note', value: 'a' });
const setDisk =
  (value: number): SourceEdit =>
  (sources) =>
    (topology(sources).variables[1].value = value);
const GIB = 2 ** 30;

function rebase(sources: Sources): Json {
  const copy = { ...structuredClone(sources.clusterClass), metadata: { name: 'next', namespace: 'fleet' } };
  sources.more.push(copy);
  topology(sources).classRef.name = 'next';
  return copy.spec;
}

test.each<[string, SourceEdit, Record<string, number>, SourceEdit?]>([
  [
    'the entry of a list that one group reads',
    (sources) => (roles(sources)[2].memory = 32_768),
    { batch: 4 },
  ],
  ["the control plane's entry of that list", (sources) => (roles(sources)[0].memory = 8192), { plane: 3 }],
  ['an entry that no patch reads', (sources) => roles(sources).push({ memory: 1 }), {}],
  ['a variable that no patch reads', setNote, {}],
  ['a variable that a template reads', setDisk(30), { batch: 4 }],
  [
    'a variable that leaves the result of a template as it is',
    setDisk(21),
    {},
    ({ clusterClass }) => (clusterClass.spec.patches[3] = patch('batch', { diskGiB: '{{ max .disk 40 }}' })),
  ],
  [
    'a variable of a patch that is switched off',
    setDisk(30),
    {},
    ({ clusterClass }) => (clusterClass.spec.patches[3].enabledIf = '{{ .note }}'),
  ],
  [
    'a variable that switches a patch on',
    setNote,
    { web: 2 },
    adding(patch('web', { numCPUs: '8' }, { enabledIf: '{{ eq .note "a" }}' })),
  ],
  ['a value that a later patch overwrites', setDisk(30), {}, adding(patch('b*', { diskGiB: '40' }))],
  [
    'an override',
    (sources) => (entry(sources, 'batch').variables = { overrides: [{ name: 'disk', value: 5 }] }),
    { batch: 4 },
  ],
  [
    'a variable that the group overrides',
    setDisk(30),
    {},
    (sources) => (entry(sources, 'batch').variables = { overrides: [{ name: 'disk', value: 20 }] }),
  ],
  ['a dropped variable whose default differs', (sources) => topology(sources).variables.pop(), { batch: 4 }],
  [
    'a dropped variable that has its default',
    (sources) => topology(sources).variables.pop(),
    {},
    ({ clusterClass }) => (clusterClass.spec.variables[1].schema.openAPIV3Schema.default = 20),
  ],
  [
    'a new default for a variable that is set',
    ({ clusterClass }) => (clusterClass.spec.variables[1].schema.openAPIV3Schema.default = 99),
    {},
  ],
  [
    "a patch's template",
    ({ clusterClass }) => (clusterClass.spec.patches[3] = patch('batch', { diskGiB: '{{ mul .disk 3 }}' })),
    { batch: 4 },
  ],
  [
    'a patch that is only written otherwise',
    ({ clusterClass }) =>
      (clusterClass.spec.patches[3] = patch('batch', { diskGiB: '{{ add .disk .disk }}' })),
    {},
  ],
  ["a patch that sets the provider's default", adding(patch('*', { os: 'Linux' })), {}],
  [
    'a patch for a built-in name',
    adding(
      patch('*', { folder: 'a' }, { enabledIf: '{{ eq .builtin.machineDeployment.topologyName "web" }}' }),
    ),
    { web: 2 },
  ],
  [
    'a count that a patch reads',
    (sources) => (entry(sources, 'web').replicas = 3),
    { web: 2 },
    adding(patch('web', { numCPUs: '{{ mul .builtin.machineDeployment.replicas 2 }}' })),
  ],
  [
    'a label that a patch reads',
    ({ cluster }) => (cluster.metadata.labels = { site: 'b' }),
    { web: 2 },
    adding(patch('web', { folder: '{{ .builtin.cluster.metadata.labels.site }}' })),
  ],
  [
    "the class's bootstrap template",
    ({ bootstrap }) => bootstrap.spec.template.spec.preKubeadmCommands.push('sync'),
    { web: 2, batch: 4 },
  ],
  [
    "the control plane's kubeadm configuration",
    ({ plane }) => (plane.spec.template.spec.kubeadmConfigSpec = { preKubeadmCommands: ['sync'] }),
    { plane: 3 },
  ],
  [
    "the control plane's repair settings",
    ({ plane }) => (plane.spec.template.spec.remediation = { maxRetry: 2 }),
    {},
  ],
  [
    "the provider's cluster object",
    adding(patch('cluster', { server: 'b' }, { kind: 'VSphereClusterTemplate' })),
    {},
  ],
  ['the worker class', (sources) => (entry(sources, 'web').class = 'batch'), { web: 2 }],
  ['the class, for one that makes the same templates', rebase, {}],
  [
    'the class, for one that differs in one patch',
    (sources) => (rebase(sources).patches[1] = patch('web', { memoryMiB: '1024' })),
    { web: 2 },
  ],
  [
    'the class, to refer to a copy of a template',
    ({ clusterClass, machine, more }) => {
      more.push({ ...machine, metadata: { ...machine.metadata, name: 'copy' } });
      clusterClass.spec.controlPlane.machineInfrastructure.templateRef.name = 'copy';
    },
    {},
  ],
  [
    'a freeze that has held an edit back',
    ({ cluster }) => (cluster.spec.paused = false),
    { batch: 4 },
    (sources) => [(sources.cluster.spec.paused = true), setDisk(30)(sources)],
  ],
  [
    'a freeze that has held nothing back',
    ({ cluster }) => (cluster.spec.paused = false),
    {},
    ({ cluster }) => (cluster.spec.paused = true),
  ],
])('a change to %s replaces exactly the groups whose templates differ', (_, change, replaced, given) => {
  const result = review(change, given);
  expect(result.replaced).toEqual(replaced);
  expect(result.warnings).toEqual([]);
});

describe('new machines', () => {
  test('have the size that the patches give them', () => {
    const { sizeOf, notes } = review((sources) => [
      (roles(sources)[2].memory = 32_768),
      setDisk(30)(sources),
    ]);
    expect(sizeOf('batch')).toMatchObject({ cpus: 4, memoryBytes: 32 * GIB, diskBytes: 60 * GIB });
    expect(notes).toEqual([
      'batch: The machine template changes in diskGiB and memoryMiB. New machines have 4 vCPU and 32 GiB.',
    ]);
  });

  test('fall to the default of a field that is dropped inside a variable', () => {
    expect(review((sources) => delete roles(sources)[1].memory).sizeOf('web').memoryBytes).toBe(2 * GIB);
  });

  test('of a new group have a size too', () => {
    const { sizeOf } = review((sources) =>
      topology(sources).workers.machineDeployments.push({ name: 'new', class: 'batch', replicas: 1 }),
    );
    expect(sizeOf('new')).toMatchObject({ cpus: 4, memoryBytes: 16 * GIB });
  });

  test('have the labels that a patch gives the kubelet', () => {
    const joinConfiguration =
      'nodeRegistration: { kubeletExtraArgs: [{ name: node-labels, value: "tier={{ .disk }}" }] }';
    const { labelsOf } = review(
      adding(patch('web', { joinConfiguration }, { kind: 'KubeadmConfigTemplate' })),
    );
    expect(labelsOf('web')).toEqual({ tier: '20' });
  });
});

describe('a count that is dropped', () => {
  test('falls to 1', () => {
    expect(review((sources) => delete entry(sources, 'batch').replicas).effects).toMatchObject([
      { group: 'batch', removed: 3 },
    ]);
    expect(review((sources) => delete topology(sources).controlPlane).effects).toMatchObject([
      { group: 'plane', removed: 2 },
    ]);
  });

  test("is pulled into the autoscaler's range instead", () => {
    const annotations = { [ANNOTATION.autoscalerMin]: '1', [ANNOTATION.autoscalerMax]: '3' };
    const { effects } = review((sources) =>
      Object.assign(entry(sources, 'batch'), { replicas: undefined, metadata: { annotations } }),
    );
    expect(effects).toMatchObject([{ group: 'batch', removed: 1 }]);
  });
});

describe('what cannot be evaluated', () => {
  const external = adding({ name: 'vendor', external: { generatePatchesExtension: 'generate.vendor' } });
  const unknown = adding(patch('web', { numCPUs: '{{ .note | adler32sum }}' }, { name: 'odd' }));

  test('is a warning that names and counts the groups of an external patch', () => {
    expect(review(setNote, external)).toMatchObject({
      headline: 'May replace 9 machines in 3 groups.',
      warnings: [
        '9 machines of plane (3), batch (4) and web (2) may be replaced, and this review assumes so. The patch vendor is computed by an extension, which Nodedeck does not call.',
      ],
    });
  });

  test('reaches only the groups of its patch, and leaves their size unknown', () => {
    const { replaced, warnings, sizeOf } = review(setNote, unknown);
    expect(replaced).toEqual({ web: 2 });
    expect(warnings).toEqual([
      '2 machines of web may be replaced, and this review assumes so. Nodedeck cannot evaluate the patch odd, because of the function adler32sum.',
    ]);
    expect(sizeOf('web').cpus).toBeUndefined();
  });

  test.each<[string, SourceEdit, SourceEdit, Record<string, number>]>([
    ['what it reads stays the same', setDisk(30), unknown, { batch: 4 }],
    [
      'another field of the same template changes',
      (sources) => (roles(sources)[1].memory = 1024),
      unknown,
      { web: 2 },
    ],
    ['a group is only scaled', (sources) => entry(sources, 'web').replicas++, external, {}],
    [
      'the version replaces every machine anyway',
      (sources) => (topology(sources).version = 'v1.35.0'),
      external,
      { plane: 3, web: 2, batch: 4 },
    ],
  ])('is no warning when %s', (_, change, given, replaced) => {
    const result = review(change, given);
    expect([result.replaced, result.warnings]).toEqual([replaced, []]);
  });

  test.each<[string, SourceEdit, string[], string]>([
    [
      'the class',
      ({ clusterClass }) => (clusterClass.metadata.name = 'other'),
      ['plane', 'batch', 'web'],
      'The ClusterClass standard could not be read',
    ],
    [
      'a template',
      ({ machine }) => (machine.metadata.name = 'other'),
      ['batch'],
      'The VSphereMachineTemplate machine could not be read',
    ],
  ])('includes %s, when it cannot be read', (_, given, groups, reason) => {
    const { replaced, warnings } = review(setDisk(30), given);
    expect(Object.keys(replaced)).toEqual(groups);
    expect(warnings).toEqual([expect.stringContaining(reason)]);
  });
});

describe('a patch that will fail', () => {
  const needsNote = adding(
    patch('cluster', { server: { variable: 'note' } }, { kind: 'VSphereClusterTemplate' }),
  );

  test('is announced, and no template changes', () => {
    const { replaced, warnings } = review((sources) => [needsNote(sources), setDisk(30)(sources)]);
    expect(replaced).toEqual({});
    expect(warnings).toEqual([
      "The patch cluster of the ClusterClass will fail: the variable note has no value. Until that is corrected, Cluster API carries out no change to the cluster's topology.",
    ]);
  });

  test('has held back edits, which its correction lets through', () => {
    const { replaced, warnings } = review(setNote, (sources) => {
      needsNote(sources);
      setDisk(30)(sources);
      sources.cluster.status = { conditions: [{ type: 'TopologyReconciled', status: 'False' }] };
    });
    expect([replaced, warnings]).toEqual([{ batch: 4 }, []]);
  });

  test('is not believed when Cluster API already gets past it', () => {
    expect(review(setDisk(30), needsNote).replaced).toEqual({ batch: 4 });
  });
});
