import { describe, expect, test } from 'vitest';
import type { KubeObject } from '@/lib/kube/object';
import { podFromTemplate } from '@/lib/scheduling/pod';
import { nodeSetOf } from '@/lib/capi/node-roster';
import { core, factsOf, group, object } from '@/testing/diagnosis';
import { rankGroups } from './rank';
import { podSpecSchema, readPastedPods } from './subject';
import { describeRank } from './wording';

const INFRASTRUCTURE = 'infrastructure.cluster.x-k8s.io';
const AUTOSCALER = 'cluster.x-k8s.io/cluster-api-autoscaler-node-group';

interface Shape {
  replicas?: number;
  max?: number;
  roles?: string[];
  zone?: string;
  kind?: string;
  machine?: object;
  annotations?: object;
}

function deployment(name: string, shape: Shape = {}) {
  const {
    replicas = 2,
    max,
    roles = [],
    zone,
    kind = 'AWSMachineTemplate',
    machine = { instanceType: 'm5.large' },
  } = shape;
  const range = max && { [`${AUTOSCALER}-min-size`]: '0', [`${AUTOSCALER}-max-size`]: String(max) };
  const labels = Object.fromEntries(roles.map((role) => [`node-role.kubernetes.io/${role}`, '']));
  const template = { metadata: { labels }, spec: { failureDomain: zone, infrastructureRef: { kind } } };
  return [
    group(
      { metadata: { annotations: { ...range, ...shape.annotations } }, spec: { replicas, template } },
      name,
    ),
    object(`${INFRASTRUCTURE}/v1beta2`, kind, name, { spec: { template: { spec: machine } } }),
  ];
}

function pool(name: string, spec: object, failureDomains?: string[]) {
  const infrastructureRef = { apiGroup: INFRASTRUCTURE, kind: 'AWSMachinePool', name };
  return [
    core('MachinePool', name, {
      spec: { clusterName: 'prod', replicas: 2, failureDomains, template: { spec: { infrastructureRef } } },
    }),
    object(`${INFRASTRUCTURE}/v1beta2`, 'AWSMachinePool', name, {
      spec: { awsLaunchTemplate: { instanceType: 'm5.large' }, ...spec },
    }),
  ];
}

function rankAsData(groups: KubeObject[][], spec: object = {}) {
  const facts = factsOf(groups.flat());
  return rankGroups(
    facts.groups,
    { ...facts, nodes: nodeSetOf([]) },
    podFromTemplate({ name: 'pod', namespace: 'shop' }, { spec }),
  );
}

const rank = (groups: KubeObject[][], spec?: object) => rankAsData(groups, spec).map(describeRank);

const LINUX = { nodeSelector: { 'kubernetes.io/os': 'linux' } };
const SPOT = { instanceType: 'm5.large', spotMarketOptions: {} };
const prefers = (weights: Record<string, number>) => ({
  affinity: {
    nodeAffinity: {
      preferredDuringSchedulingIgnoredDuringExecution: Object.entries(weights).map(([role, weight]) => ({
        weight,
        preference: { matchExpressions: [{ key: `node-role.kubernetes.io/${role}`, operator: 'Exists' }] },
      })),
    },
  },
});
const types = (...names: string[]) => ({
  mixedInstancesPolicy: { overrides: names.map((instanceType) => ({ instanceType })) },
});

// In each case z wins by one rule, and loses by the later ones, the name among them.
describe('the rule that decides', () => {
  test.each([
    [
      "the pod's preferred affinity weighs 60 against 50",
      [deployment('a', { roles: ['x', 'y'], max: 9 }), deployment('z', { roles: ['ssd'] })],
      prefers({ x: 20, y: 30, ssd: 60 }),
    ],
    ['node labels, 1 against 0', [deployment('a', { max: 9 }), deployment('z', { roles: ['x'] })], {}],
    [
      'maximum node count, 3 against 2',
      [deployment('a', { roles: ['x'], machine: SPOT }), deployment('z', { replicas: 3 })],
      LINUX,
    ],
    [
      'maximum node count, 9 against 5',
      [deployment('a', { replicas: 5 }), deployment('z', { replicas: 0, max: 9 })],
      LINUX,
    ],
    [
      'share of spot machines, 100% against 0%',
      [deployment('a'), deployment('z', { machine: SPOT, zone: 'a' })],
      LINUX,
    ],
    [
      'share of spot machines, unrestricted against 100%',
      [deployment('a', { machine: SPOT }), deployment('z', { kind: 'VSphereMachineTemplate', zone: 'a' })],
      LINUX,
    ],
    [
      'share of spot machines, 40% against 0%',
      [
        deployment('a'),
        pool(
          'z',
          {
            maxSize: 10,
            mixedInstancesPolicy: {
              instancesDistribution: { onDemandBaseCapacity: 2, onDemandPercentageAboveBaseCapacity: 50 },
            },
          },
          ['a'],
        ),
      ],
      LINUX,
    ],
    ['zones, unrestricted against 1', [deployment('a', { zone: 'a', machine: {} }), deployment('z')], LINUX],
    [
      'zones, 3 against 1',
      [deployment('a', { zone: 'a', machine: {} }), pool('z', {}, ['a', 'b', 'c'])],
      LINUX,
    ],
    ['instance types, 2 against 1', [deployment('a'), pool('z', types('m5.large', 'm6i.large'))], LINUX],
    [
      'instance types, unrestricted against 2',
      [pool('a', types('m5.large', 'm6i.large')), deployment('z', { machine: {} })],
      LINUX,
    ],
  ])('%s', (reason, groups, spec) => {
    expect(rank(groups, spec)).toMatchObject([
      { group: 'z', rank: 1, fits: true, reasons: [`Ahead of a: ${reason}`] },
      { group: 'a', rank: 2, fits: true, reasons: [expect.stringMatching(/^Behind z: /)] },
    ]);
  });

  test('the name', () => {
    expect(rank([deployment('web-10'), deployment('web-9')])[0]).toMatchObject({
      group: 'web-9',
      reasons: ['Ahead of web-10: equal but for the name'],
    });
  });
});

test('default is the last resort, and no candidate as a template', () => {
  const best = { roles: ['ssd'], max: 99 };
  expect(rank([deployment('default', best), deployment('z')], prefers({ ssd: 100 }))).toMatchObject([
    { group: 'z', rank: 1 },
    { group: 'default', rank: 2, reasons: ['Behind z: default is the last resort'] },
  ]);
  const annotations = { 'nodedeck.dev/family': '{"version":1,"useAsTemplateOnly":true}' };
  expect(rank([deployment('default', { annotations }), deployment('z')])).toMatchObject([
    { group: 'z', reasons: ['The only group whose new node would take it'] },
    { group: 'default', rank: null, fits: false, reasons: ['It is a template only'] },
  ]);
});

test('the deciding reason names the other group, the criterion and both scores', () => {
  const ranks = rankAsData([deployment('a', { max: 3 }), deployment('z', { max: 9 })]);
  expect(ranks.map(({ reasons }) => reasons)).toEqual([
    [{ kind: 'ahead', of: 'a', difference: { criterion: 'max-nodes', own: 9, other: 3 } }],
    [{ kind: 'behind', of: 'z', difference: { criterion: 'max-nodes', own: 3, other: 9 } }],
  ]);
});

test('a group that is out says why', () => {
  const spec = { nodeSelector: { 'node-role.kubernetes.io/gpu': '' } };
  expect(rank([deployment('a', { max: 9 }), deployment('z', { roles: ['gpu'] })], spec)).toMatchObject([
    { group: 'z', rank: 1 },
    { group: 'a', rank: null, fits: false, reasons: ['Needs the label node-role.kubernetes.io/gpu'] },
  ]);
});

describe('a pasted manifest', () => {
  const pod = (spec: string) => `apiVersion: v1\nkind: Pod\nmetadata: { name: p }\nspec:\n${spec}`;

  test('gives the scheduling part of each workload, and nothing that may be secret', () => {
    const text = `apiVersion: v1\r\nkind: Service\r\nmetadata: { name: s }\r\n---\r\n${pod('  containers: [{ env: [{ value: hunter2 }], resources: { limits: { cpu: 2 } } }]')}`;
    const read = readPastedPods(`\uFEFF${text}`);
    expect(read).toEqual({ pods: [{ name: 'Pod p', spec: expect.stringContaining('"cpu":2') }] });
    expect(JSON.stringify(read)).not.toContain('hunter2');
  });

  test.each([
    [
      pod('  containers:\n    - resources:\n        requests: { memory: 16GB }'),
      /^Line 7: 16GB is not a quantity/,
    ],
    [pod('  containers: [{}]\n  nodeSelector: { gpu: true }'), /^Line 6: .* quotes/],
    [pod('  replicas: 1'), /holds no pod/],
    [pod('\tcontainers: []'), /^Line 5/],
  ])('is refused with its line and the cure: %j', (text, problem) => {
    expect(readPastedPods(text)).toEqual({ problem: expect.stringMatching(problem) });
  });
});

describe('the parameter spec', () => {
  const containers = (requests: object) => [{ resources: { requests } }];
  const huge = { containers: containers({ cpu: '400' }) };

  test.each([
    ['a spec', huge],
    ['a Pod', { kind: 'Pod', metadata: { name: 'p' }, spec: huge }],
    ['a Deployment', { kind: 'Deployment', spec: { template: { spec: huge } } }],
    ['a CronJob', { kind: 'CronJob', spec: { jobTemplate: { spec: { template: { spec: huge } } } } }],
  ])('reads %s', (_, given) => {
    expect(podSpecSchema.parse(JSON.stringify(given)).demands.requests).toEqual({ cpu: 400 });
  });

  test.each([
    [
      { containers: containers({ cpu: 'lots' }) },
      /^containers\[0\]\.resources\.requests\.cpu: lots is not a quantity/,
    ],
    [
      { spec: { containers: containers({ memory: '500GB' }) } },
      /^spec\.containers.*memory: 500GB is not a quantity/,
    ],
    [{ containers: {} }, /^containers: Give a list/],
    [{ kind: 'Service', spec: {} }, /no pod template/],
    [null, /as a JSON object/],
    [[], /as a JSON object/],
  ])('refuses %j', (given, message) => {
    expect(podSpecSchema.safeParse(JSON.stringify(given)).error?.issues).toMatchObject([
      { message: expect.stringMatching(message) },
    ]);
  });
});
