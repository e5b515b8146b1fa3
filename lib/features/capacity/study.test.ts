import { range } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { studyOf } from '@/testing/capacity';
import { apart, HOSTNAME, spread, term, ZONE } from '@/testing/scheduling/objects';

const APP = { app: 'api' };
const web = (...zones) => [{ name: 'web', cpus: 4, machines: zones.map((zone) => ({ zone })) }];
const api = (on, facts = {}) => ({
  name: 'api',
  labels: APP,
  on: on.map((index) => `web-${index}`),
  ...facts,
});
const pinned = (node) => ({
  local: { path: '/data' },
  nodeAffinity: {
    required: {
      nodeSelectorTerms: [{ matchExpressions: [{ key: HOSTNAME, operator: 'In', values: [node] }] }],
    },
  },
});
const failure = (study, name) => study.failures.find((row) => row.name === name);

// A cluster of more than 100 nodes takes another way through the code. Nodes that take no pod make it one.
describe.each([0, 101])('beside %i tainted nodes', (machines) => {
  const spare = { name: 'spare', machines, taints: [{ key: 'spare', effect: 'NoSchedule' }] };
  const lose = (name, groups, ...workloads) =>
    failure(studyOf({ groups: [...groups, spare], workloads }), name);

  test.each([
    ['room is left', 'web-1', web('a', 'b'), api([1, 2]), undefined],
    ['no room is left', 'web-1', web('a', 'b'), api([1, 2], { cpu: 3 }), /needs 3 CPU/],
    [
      'replicas repel each other',
      'web-1',
      web('a', 'b'),
      api([1, 2], { podSpec: apart(term(HOSTNAME, APP)) }),
      /may not share a node/,
    ],
    [
      'a third node takes them',
      'web-1',
      web('a', 'b', 'b'),
      api([1, 2], { podSpec: apart(term(HOSTNAME, APP)) }),
      undefined,
    ],
    [
      'the lost zone still counts for a spread',
      'a',
      web('a', 'b'),
      api([1, 2], { podSpec: spread({ topologyKey: ZONE, labelSelector: { matchLabels: APP } }) }),
      /topology spread/,
    ],
    [
      'a volume is local',
      'web-1',
      web('a', 'b'),
      api([1], { kind: 'StatefulSet', volume: pinned }),
      /needs the volume/,
    ],
    ['a pod has no controller', 'web-1', web('a', 'b'), api([1], { kind: 'Pod' }), /no controller/],
    [
      'a pod tolerates everything',
      'web-1',
      web('a', 'b'),
      api([1], { podSpec: { tolerations: [{ operator: 'Exists' }] } }),
      /without a time limit/,
    ],
    [
      'a DaemonSet loses its pod',
      'web-1',
      web('a', 'b'),
      api([1, 2], { kind: 'DaemonSet', cpu: 3 }),
      undefined,
    ],
  ])('when %s', (_, name, groups, workload, reason) => {
    const { survives, stranded } = lose(name, groups, workload);
    expect(survives).toBe(!reason);
    expect(stranded.map(({ message }) => message)).toEqual(reason ? [expect.stringMatching(reason)] : []);
  });

  test('an important pod takes the place of another, which is then the one that waits', () => {
    const batch = { name: 'batch', on: ['web-2'], cpu: 3 };
    const study = studyOf({
      groups: [...web('a', 'b'), spare],
      workloads: [api([1], { cpu: 3, podSpec: { priority: 10 } }), batch],
    });
    expect(failure(study, 'web-1')).toMatchObject({
      stranded: [{ name: 'batch', down: true }],
      interrupted: [{ name: 'api' }],
    });
    // The first loss has left nothing behind.
    expect(failure(study, 'web-2')).toMatchObject({
      stranded: [{ name: 'batch', pods: 1 }],
      interrupted: [],
    });
  });
});

test('a verdict that the order of the pods decides is not certain', () => {
  const sized = (name, cpu, on) => ({ name, cpu, on });
  const workloads = [
    sized('small', 1, ['web-1']),
    sized('large', 2.5, ['web-1']),
    sized('here', 1, ['web-2']),
    sized('there', 2.5, ['web-3']),
  ];
  expect(failure(studyOf({ groups: web('a', 'a', 'a'), workloads }), 'web-1')).toMatchObject({
    survives: false,
    certain: false,
  });
});

test('it flags what sits in one zone, and a loss that takes the control plane along', () => {
  const plane = {
    name: 'plane',
    kind: 'KubeadmControlPlane',
    machines: ['a', 'a', 'b'].map((zone) => ({ zone })),
  };
  const study = studyOf({ groups: [plane, ...web('a', 'a')], workloads: [api([1, 2])] });
  expect(study.oneZone.map(({ name, zone }) => `${name} ${zone}`)).toEqual(['web a', 'api a']);
  expect(study.failures.filter((row) => row.losesControlPlane).map(({ name }) => name)).toEqual([
    'a',
    'plane',
  ]);
});

describe('savings', () => {
  const savings = (group, ...workloads) =>
    studyOf({ groups: [{ name: 'web', cpus: 4, memoryGiB: 4, ...group }], workloads }).savings[0];
  const shapes = (...args) =>
    savings(...args).options.map(({ nodes, size, savedCpus }) => `${nodes} × ${size}: ${savedCpus}`);

  test.each([
    [
      'fewer nodes, and then smaller ones',
      { machines: 6 },
      api(range(1, 4), { cpu: 0.5 }),
      ['2 × 4 vCPU · 4 GiB: 16', '2 × 2 vCPU · 4 GiB: 20'],
    ],
    [
      'no smaller size than its largest pod',
      { machines: 6 },
      api([1, 2], { cpu: 3 }),
      ['3 × 4 vCPU · 4 GiB: 12'],
    ],
    [
      'a spare node for replicas that repel each other',
      { machines: 6, cpus: 2 },
      api([1, 2, 3], { cpu: 0.1, podSpec: apart(term(HOSTNAME, APP)) }),
      ['4 × 2 vCPU · 4 GiB: 4'],
    ],
    [
      'a count far above what the requests add up to',
      { machines: 60, cpus: 2 },
      api(range(1, 51), { cpu: 0.01, memoryGiB: 0.01, podSpec: apart(term(HOSTNAME, APP)) }),
      ['51 × 2 vCPU · 4 GiB: 18'],
    ],
    [
      'one more node where none is spare',
      { machines: 2 },
      api([1, 2], { cpu: 3 }),
      ['3 × 4 vCPU · 4 GiB: -4'],
    ],
    [
      'only the size where the autoscaler has the count',
      { machines: 4, autoscalesTo: 9 },
      api([1], { cpu: 0.5 }),
      ['4 × 2 vCPU · 4 GiB: 8'],
    ],
  ])('%s', (_, group, workload, expected) => expect(shapes(group, workload)).toEqual(expected));

  test('a local volume rules out every change', () => {
    expect(savings({ machines: 6 }, api([1], { kind: 'StatefulSet', volume: pinned }))).toMatchObject({
      options: [],
      message: expect.stringMatching(/shop\/api-0.*needs the volume/),
    });
  });
});

test('a search that ends early counts all pods of the workloads that it names, and says that there may be more', () => {
  const spare = { name: 'spare', machines: 101, taints: [{ key: 'spare', effect: 'NoSchedule' }] };
  const workloads = range(25).map((index) => ({ name: `app-${index}`, cpu: 0.01, on: ['web-1', 'web-2'] }));
  const row = failure(studyOf({ groups: [...web('a', 'a'), spare], workloads }), 'web');
  expect(row).toMatchObject({ mayStrandMore: true, interrupted: [] });
  expect(row.stranded).toEqual(Array(20).fill(expect.objectContaining({ pods: 2, down: true })));
});

test.each([
  ['need only room', {}, 9],
  ['repel each other', { podSpec: apart(term(HOSTNAME, APP)) }, 13],
])('among many small pods, twelve that %s decide the count', (_, facts, nodes) => {
  const on = range(600).map((index) => `web-${(index % 20) + 1}`);
  const [{ options }] = studyOf({
    groups: [{ name: 'web', cpus: 4, memoryGiB: 4, machines: 20 }],
    workloads: [
      api(range(1, 13), { cpu: 0.04, memoryGiB: 0.01, ...facts }),
      { name: 'small', cpu: 0.045, memoryGiB: 0.01, on },
    ],
  }).savings;
  expect(options[0].nodes).toBe(nodes);
});
