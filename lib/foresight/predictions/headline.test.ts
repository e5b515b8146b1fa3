import { expect, test } from 'vitest';
import { reviewOf } from '@/testing/foresight/review';
import {
  changeWeb,
  DRAIN,
  GOLD,
  NO_EXECUTE,
  NO_SCHEDULE,
  ON_DELETE,
  ROLLOUT,
  SCALE_DOWN,
  TIED_WEB,
} from '@/testing/foresight/samples';
import type { Scenario } from '@/testing/foresight/scenario';
import { testPredictions } from '@/testing/foresight/tables';
import type { Headline } from '@/lib/foresight/prediction';
import { describeForesight } from '@/lib/foresight/wording';

const NO_MACHINES = 'No machine is added, removed or replaced.';
const workloads = [{ name: 'api', on: ['web-1'] }];
const twoGroups = [{ name: 'batch' }, TIED_WEB];
const rebootOf = (...names: string[]) => ({
  reboots: [
    { pool: 'worker', atOnce: 1, nodes: names.map((name) => ({ name, allocatable: { cpu: 4, pods: 110 } })) },
  ],
});

test.each<[Headline['kind'], string[], string, Scenario]>([
  ['one-group', ['Adds 1 machine.'], 'info', { change: changeWeb({ replicas: 3 }) }],
  ['one-group', ['Removes 1 machine.', 'Drained and destroyed: web-1.'], 'info', { change: SCALE_DOWN }],
  [
    'one-group',
    ['Removes 1 machine.', 'Cluster API chooses 1 of web-1 and web-2.'],
    'info',
    { groups: [TIED_WEB], change: SCALE_DOWN },
  ],
  [
    'one-group',
    [
      'Adds 1 machine and replaces 2 machines, 1 at a time.',
      'Never fewer than 2 available, at most 4.',
      'Drained and destroyed: web-1 and web-2.',
    ],
    'info',
    { change: changeWeb({ image: 'new', replicas: 3 }) },
  ],
  [
    'one-group',
    ['Removes 7 machines.'],
    'info',
    { groups: [{ name: 'web', machines: 7 }], change: { groups: { web: null } } },
  ],
  [
    'one-group',
    ['Replaces no machine yet.'],
    'warning',
    { groups: [{ name: 'web', spec: ON_DELETE }], change: ROLLOUT },
  ],
  [
    'several-groups',
    ['Removes 1 machine and replaces 2 machines in 2 groups.'],
    'info',
    { groups: twoGroups, change: { groups: { batch: { image: 'new' }, web: { replicas: 1 } } } },
  ],
  ['reboots', ['Drains and reboots 2 nodes of worker.'], 'info', { change: rebootOf('web-1', 'web-2') }],
  ['nodes', ['Drains web-1.'], 'info', { change: DRAIN }],
  [
    'nodes',
    ['Drains web-1 and gives up web-2 without a drain.'],
    'info',
    { change: { ...DRAIN, deletes: ['Node/web-2'] } },
  ],
  [
    'uncounted',
    ['What this does to machines could not be counted.'],
    'info',
    { change: { ...changeWeb({ labels: GOLD }), uncounted: true } },
  ],
  ['no-machines', [NO_MACHINES], 'good', { change: { groups: { batch: { replicas: 0 } } } }],
  [
    'in-place',
    ['Changes in place.', NO_MACHINES],
    'good',
    { workloads, change: changeWeb({ labels: GOLD }) },
  ],
  [
    'in-place',
    ['Changes in place.', NO_MACHINES],
    'warning',
    { workloads, change: changeWeb({ taints: [NO_SCHEDULE] }) },
  ],
  [
    'in-place',
    ['Changes in place, but 1 pod is deleted at once.', NO_MACHINES],
    'danger',
    { workloads, change: changeWeb({ taints: [NO_EXECUTE] }) },
  ],
])('the headline %s reads %j, with the severity %s', (kind, lines, severity, scenario) => {
  const { foresight } = reviewOf(scenario);
  const { headline, context } = describeForesight(foresight);
  expect(foresight).toMatchObject({ headline: { kind }, severity });
  expect([headline, ...context]).toEqual(lines);
});

const ofWeb = { severity: 'info' as const, subjects: ['MachineDeployment//web'] };
const seven = ['web-1', 'web-2', 'web-3', 'web-4', 'web-5', 'web-6', 'web-7'];

testPredictions([
  {
    ...ofWeb,
    kind: 'machines/going',
    when: 'more than six machines go',
    scenario: { groups: [{ name: 'web', machines: 7 }], change: ROLLOUT },
    params: { machines: seven, certain: true },
    text: { kind: 'machines', message: '7 machines are drained and destroyed.', details: seven },
    unless: 'six go',
    neighbour: { groups: [{ name: 'web', machines: 6 }] },
  },
  {
    ...ofWeb,
    kind: 'machines/going',
    when: 'Cluster API chooses among more than six',
    scenario: { groups: [{ ...TIED_WEB, machines: 7 }], change: changeWeb({ replicas: 6 }) },
    params: { certain: false },
    text: { message: 'Cluster API chooses among 7 machines.' },
    unless: 'its choice is known',
    neighbour: { groups: [{ name: 'web', machines: 7 }] },
  },
  {
    ...ofWeb,
    kind: 'machines/of-group',
    when: 'the change is to several groups, for those whose machines move',
    scenario: {
      groups: [{ name: 'batch', spec: ON_DELETE }, { name: 'web' }],
      change: { groups: { batch: { image: 'new' }, web: { image: 'new' } } },
    },
    params: { replaced: 2, machines: ['web-1', 'web-2'] },
    text: {
      message: 'web: Replaces 2 machines, 1 at a time. Never fewer than 2 available, at most 3.',
      details: ['web-1', 'web-2'],
    },
    unless: 'it is to one',
    neighbour: { change: ROLLOUT },
  },
  {
    ...ofWeb,
    kind: 'machines/of-group',
    when: 'Cluster API has the choice in one of several groups',
    scenario: {
      groups: [{ name: 'batch', spec: ON_DELETE }, TIED_WEB],
      change: { groups: { batch: { image: 'new' }, web: { replicas: 1 } } },
    },
    text: { message: 'web: Removes 1 machine.', details: ['perhaps web-1', 'perhaps web-2'] },
    unless: 'the other group changes only in place',
    neighbour: { change: { groups: { batch: { labels: GOLD }, web: { replicas: 1 } } } },
  },
  {
    kind: 'machines/reboot',
    when: 'the nodes of a pool reboot',
    scenario: { groups: [{ name: 'web', machines: 7 }], change: rebootOf(...seven) },
    severity: 'info',
    subjects: ['MachineConfigPool//worker'],
    params: { nodes: seven, atOnce: 1 },
    text: {
      message: 'worker, 1 at a time: web-1, web-2, web-3, web-4, web-5, web-6 and 1 more.',
      details: seven,
    },
    unless: 'they are only drained',
    neighbour: { change: { drains: seven } },
  },
]);
