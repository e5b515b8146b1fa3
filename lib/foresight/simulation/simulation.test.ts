import { describe, expect, test } from 'vitest';
import { subjectKey } from '@/lib/foresight/subjects';
import { describeForesight, predictionLines } from '@/lib/foresight/wording';
import { isAlarming } from '@/lib/plan/finding';
import { reviewOf } from '@/testing/foresight/review';
import { changeWeb, DRAIN, rollingUpdate, ROLLOUT } from '@/testing/foresight/samples';
import type { DrainRuleFacts, Scenario } from '@/testing/foresight/scenario';
import type { WorkloadFacts } from '@/testing/foresight/workloads';
import { CSI, HOSTNAME, localOn, pinnedBy } from '@/testing/volumes';

const ZONE = 'topology.kubernetes.io/zone';
const selectorOf = (app: string) => ({ matchLabels: { app } });
const podTerm = (kind: string, app: string, more = {}) => ({
  affinity: {
    [kind]: {
      requiredDuringSchedulingIgnoredDuringExecution: [
        { topologyKey: HOSTNAME, labelSelector: selectorOf(app), ...more },
      ],
    },
  },
});
const preferring = (app: string) => ({
  affinity: {
    podAffinity: {
      preferredDuringSchedulingIgnoredDuringExecution: [
        { weight: 10, podAffinityTerm: { topologyKey: HOSTNAME, labelSelector: selectorOf(app) } },
      ],
    },
  },
});
const spreadOf = (app: string, more = {}) => ({
  topologySpreadConstraints: [
    {
      topologyKey: HOSTNAME,
      maxSkew: 1,
      whenUnsatisfiable: 'DoNotSchedule',
      labelSelector: selectorOf(app),
      ...more,
    },
  ],
});
const ruleFor = (app: string, drain: DrainRuleFacts['drain']) => ({
  name: app,
  drain,
  pods: [{ selector: selectorOf(app) }],
});

const ONE_AT_A_TIME = [{ allows: 1 }];
const onEach = (name: string, facts: Partial<WorkloadFacts> = {}) => ({
  name,
  on: ['web-1', 'web-2'],
  ...facts,
});
const pg = onEach('pg', { kind: 'StatefulSet', volume: localOn, budgets: ONE_AT_A_TIME });
const threeLoners = {
  name: 'api',
  on: ['web-1', 'web-2', 'web-3'],
  podSpec: podTerm('podAntiAffinity', 'api'),
  budgets: ONE_AT_A_TIME,
};
const inZone = (failureDomain: string) => ({ template: { spec: { failureDomain } } });
const east = { name: 'web', machines: [{ zone: 'east' }, { zone: 'east' }], spec: inZone('east') };
const index: WorkloadFacts = {
  name: 'index',
  kind: 'StatefulSet',
  on: ['web-1'],
  volume: () => ({ ...CSI, ...pinnedBy(ZONE, 'east') }),
};

/** As `danger stall PodDisruptionBudget/shop/pg`. That a single replica is down for a moment is left out. */
function alarmsOf(scenario: Scenario) {
  return reviewOf(scenario)
    .foresight.predictions.filter((each) => isAlarming(each) && each.kind !== 'outage')
    .map(({ severity, kind, subjects }) => [severity, kind, ...subjects.map(subjectKey)].join(' '));
}

const linesOf = (scenario: Scenario) => predictionLines(describeForesight(reviewOf(scenario).foresight));

test.each<[string, Scenario, string[]]>([
  [
    'a database on local volumes loses them, stays Pending and stalls the rollout',
    { workloads: [pg], change: changeWeb({ cpus: 8 }) },
    [
      'danger volume-lost PersistentVolumeClaim/shop/data-pg-0 PersistentVolumeClaim/shop/data-pg-1',
      'danger stall PodDisruptionBudget/shop/pg',
      'danger stranded StatefulSet/shop/pg',
    ],
  ],
  [
    'a drain strands a pod with a local volume, and destroys nothing',
    { workloads: [pg], change: DRAIN },
    ['danger stranded StatefulSet/shop/pg'],
  ],
  [
    'a zonal volume stays behind when its group moves to another zone',
    { groups: [east], workloads: [index], change: changeWeb({ spec: inZone('west') }) },
    ['danger stranded StatefulSet/shop/index'],
  ],
  [
    'a zonal volume follows a rollout within its zone',
    { groups: [east], workloads: [index], change: ROLLOUT },
    [],
  ],
  [
    'replicas that repel each other stall the second drain of a scale-down',
    { groups: [{ name: 'web', machines: 3 }], workloads: [threeLoners], change: changeWeb({ replicas: 1 }) },
    ['danger stall PodDisruptionBudget/shop/api', 'danger stranded Deployment/shop/api'],
  ],
  [
    'replicas that repel each other roll onto the new nodes',
    { groups: [{ name: 'web', machines: 3 }], workloads: [threeLoners], change: ROLLOUT },
    [],
  ],
  [
    'the anti-affinity of a pod in another namespace keeps a pod out',
    {
      workloads: [
        { name: 'api', on: ['web-1'] },
        {
          name: 'loner',
          namespace: 'other',
          on: ['web-2'],
          podSpec: podTerm('podAntiAffinity', 'api', { namespaceSelector: {} }),
        },
      ],
      change: DRAIN,
    },
    ['danger stranded Deployment/shop/api'],
  ],
  [
    'replicas that attract each other are tied to the draining node by their budget',
    {
      workloads: [
        {
          name: 'api',
          on: ['web-1', 'web-1'],
          podSpec: podTerm('podAffinity', 'api'),
          budgets: ONE_AT_A_TIME,
        },
      ],
      change: DRAIN,
    },
    ['danger stall PodDisruptionBudget/shop/api'],
  ],
  ...[
    ['another pod requires it', { reader: podTerm('podAffinity', 'api') }],
    ['another pod prefers it', { reader: preferring('api') }],
    ['it prefers another pod', { api: preferring('reader') }],
  ].map(([why, { api, reader }]) => [
    `a pod moves to another zone because ${why}, and strands the pod that needs it and a zonal volume`,
    {
      groups: [east, { name: 'far', machines: [{ zone: 'west' }], spec: inZone('west') }],
      workloads: [
        { name: 'api', on: ['web-1'], podSpec: api },
        { name: 'reader', on: ['far-1', 'far-1'], podSpec: reader },
        { ...index, podSpec: podTerm('podAffinity', 'api') },
      ],
      change: DRAIN,
    },
    ['danger stranded StatefulSet/shop/index'],
  ]),
  [
    'the draining node holds the minimum of a spread down, and the budget waits for ever',
    {
      workloads: [
        {
          name: 'api',
          on: ['web-1', 'web-1', 'web-2', 'web-2'],
          cpu: 0.5,
          podSpec: spreadOf('api'),
          budgets: ONE_AT_A_TIME,
        },
      ],
      change: changeWeb({ replicas: 1 }),
    },
    ['danger stall PodDisruptionBudget/shop/api'],
  ],
  [
    'a spread that honours taints leaves the draining node out',
    {
      workloads: [
        {
          name: 'api',
          on: ['web-1', 'web-1', 'web-2', 'web-2'],
          cpu: 0.5,
          podSpec: spreadOf('api', { nodeTaintsPolicy: 'Honor' }),
          budgets: ONE_AT_A_TIME,
        },
      ],
      change: changeWeb({ replicas: 1 }),
    },
    [],
  ],
  [
    'a pod of a higher priority pushes another out',
    {
      workloads: [
        { name: 'api', on: ['web-1'], cpu: 3, podSpec: { priority: 1000 } },
        { name: 'batch', on: ['web-2'], cpu: 3 },
      ],
      change: DRAIN,
    },
    ['danger stranded Deployment/shop/batch', 'warning preempted Deployment/shop/batch'],
  ],
  [
    'a pod that never preempts stays Pending itself',
    {
      workloads: [
        { name: 'api', on: ['web-1'], cpu: 3, podSpec: { priority: 1000, preemptionPolicy: 'Never' } },
        { name: 'batch', on: ['web-2'], cpu: 3 },
      ],
      change: DRAIN,
    },
    ['danger stranded Deployment/shop/api'],
  ],
  [
    'a pod that tolerates the cordon and fits nowhere else keeps coming back',
    {
      workloads: [onEach('api', { cpu: 3, podSpec: { tolerations: [{ operator: 'Exists' }] } })],
      change: changeWeb({ replicas: 1 }),
    },
    ['danger stall Deployment/shop/api', 'danger stranded Deployment/shop/api'],
  ],
  [
    'a drain rule that skips a pod gets past its budget',
    {
      workloads: [{ name: 'diskd', on: ['web-1'], budgets: [{ allows: 0 }] }],
      drainRules: [ruleFor('diskd', { behavior: 'Skip' })],
      change: ROLLOUT,
    },
    ['danger deleted Deployment/shop/diskd'],
  ],
  [
    'a rollout without a surge passes while a spread lets the pod wait for the new node',
    {
      groups: [{ name: 'web', spec: rollingUpdate(0, 1) }],
      workloads: [onEach('api', { podSpec: spreadOf('api'), budgets: ONE_AT_A_TIME })],
      change: ROLLOUT,
    },
    [],
  ],
])('%s', (_, scenario, alarms) => {
  expect(alarmsOf(scenario)).toEqual(alarms);
});

test('the review of a database on local volumes leads with the volumes, and traces the stall to one', () => {
  const [first, ...others] = linesOf({ workloads: [pg], change: changeWeb({ cpus: 8 }) });
  expect(first).toMatch(
    /^Danger: Destroys 2 local volumes \(1000 GiB\) of shop\/pg: shop\/data-pg-0 \(500 GiB\) and/,
  );
  expect(others).toContainEqual(
    expect.stringMatching(
      /Will stall: budget shop\/pg .* The pod shop\/pg-0 stays Pending: it needs the volume of the claim data-pg-0/,
    ),
  );
});

test('a drain waits for each pod that a rule or a label names, and one that has ended is to be deleted', () => {
  const lines = linesOf({
    workloads: [
      { name: 'runner', on: ['web-1'] },
      {
        name: 'export',
        kind: 'Job',
        on: ['web-2'],
        phase: 'Succeeded',
        labels: { 'cluster.x-k8s.io/drain': 'wait-completed' },
      },
    ],
    drainRules: [ruleFor('runner', { behavior: 'WaitCompleted' })],
    change: ROLLOUT,
  });
  expect(lines).toEqual(
    expect.arrayContaining([
      '  The drain waits for shop/runner until the Pod object is gone. The MachineDrainRule runner asks for that. It is not enough that the pod ends.',
      '  The drain waits for shop/export until the Pod object is gone. Its label cluster.x-k8s.io/drain asks for that. The pod has already ended, so delete it.',
    ]),
  );
});

test('a pod that has ended holds the drain of a node on which nothing else runs', () => {
  const labels = { 'cluster.x-k8s.io/drain': 'wait-completed' };
  const workloads: WorkloadFacts[] = [
    { name: 'export', kind: 'Job', on: ['web-1'], phase: 'Succeeded', labels },
  ];
  expect(alarmsOf({ workloads, change: ROLLOUT })).toEqual(['danger stall Job/shop/export']);
});

describe('a StatefulSet whose first pod is not ready', () => {
  const drained = (podManagementPolicy: WorkloadFacts['podManagementPolicy']): Scenario => ({
    workloads: [
      { name: 'queue', kind: 'StatefulSet', on: ['web-2', 'web-1'], unready: 1, podManagementPolicy },
    ],
    change: DRAIN,
  });

  test('does not make the second again', () => {
    expect(linesOf(drained('OrderedReady'))).toContain(
      'Danger: 1 pod will stay Pending: shop/queue is not created until the pod queue-0 is ready.',
    );
  });

  test('makes it when its pods are managed in parallel', () => {
    expect(alarmsOf(drained('Parallel'))).toEqual([]);
  });
});

test('pods of a later order wait for those of an earlier one', () => {
  const held = { on: ['web-1'], budgets: [{ allows: 0 }] };
  const { predictions } = reviewOf({
    workloads: [
      { name: 'api', ...held },
      { name: 'storage', ...held },
    ],
    drainRules: [ruleFor('api', { behavior: 'Drain', order: 10 })],
    change: changeWeb({ replicas: 1 }),
  }).foresight;
  expect(predictions.find(({ kind }) => kind === 'stall')?.subjects).toMatchObject([
    { name: 'storage' },
    { name: 'api' },
  ]);
});
