import { expect, test } from 'vitest';
import { reviewOf } from '@/testing/foresight/review';
import {
  changeWeb,
  CLAIMED_VOLUME,
  DRAIN,
  FORBIDDEN,
  NO_EXECUTE,
  NO_SCHEDULE,
  rollingUpdate,
  ROLLOUT,
  SCALE_DOWN,
  TIED_WEB,
  TOLERANT,
} from '@/testing/foresight/samples';
import type { Scenario } from '@/testing/foresight/scenario';
import { testPredictions } from '@/testing/foresight/tables';
import type { DataGap } from '@/lib/foresight/workload-view';
import { describeForesight } from '@/lib/foresight/wording';

const api = { name: 'api', on: ['web-1', 'web-2'] };
const subjects = ['Deployment/shop/api'];
const tainted = changeWeb({ taints: [NO_SCHEDULE] });

testPredictions([
  {
    kind: 'moves',
    when: 'a pod with a controller is evicted',
    scenario: { workloads: [api, { name: 'shell', kind: 'Pod', on: ['web-1'] }], change: DRAIN },
    severity: 'good',
    subjects: [...subjects, 'Pod/shop/shell-0'],
    params: { pods: 1, bound: 'exact', fit: { kind: 'all-fit', waiting: 0 } },
    text: {
      message: '1 pod moves. All fit.',
      details: ['Deployment shop/api: 1 of 2 pods', 'Pod shop/shell-0'],
    },
    unless: 'no evicted pod has one',
    neighbour: { workloads: [{ name: 'shell', kind: 'Pod', on: ['web-1'] }] },
  },
  {
    kind: 'moves/empty-nodes',
    when: 'a drained node has only DaemonSet pods',
    scenario: { workloads: [{ ...api, kind: 'DaemonSet' }], change: DRAIN },
    severity: 'good',
    text: { kind: 'moves', message: 'No pod has to move.' },
    unless: 'some pods are hidden',
    neighbour: { gaps: { pods: FORBIDDEN } },
  },
  {
    kind: 'moves/none-affected',
    when: 'every pod tolerates a new taint',
    scenario: { workloads: [{ ...api, podSpec: TOLERANT }], change: tainted },
    severity: 'good',
    text: { kind: 'moves', message: 'No running pod is affected.' },
    unless: 'one does not',
    neighbour: { workloads: [api] },
  },
  {
    kind: 'moves/pods-stay',
    when: 'pods that a taint excludes could run elsewhere',
    scenario: { groups: [{ name: 'web' }, { name: 'spare' }], workloads: [api], change: tainted },
    severity: 'good',
    text: { kind: 'moves', message: 'Running pods stay where they are.' },
    unless: 'they could not',
    neighbour: { groups: [{ name: 'web' }] },
  },
  {
    kind: 'outage',
    when: 'all replicas are on a drained node',
    scenario: { workloads: [{ ...api, on: ['web-1', 'web-1'] }], change: DRAIN },
    severity: 'warning',
    subjects,
    params: { certain: true },
    text: {
      message: '1 workload loses every replica at the same time: shop/api.',
      details: ['Deployment shop/api: all 2 pods'],
    },
    unless: 'a budget keeps one running',
    neighbour: { workloads: [{ ...api, on: ['web-1', 'web-1'], budgets: [{ allows: 1 }] }] },
  },
  {
    kind: 'outage',
    when: 'a rollout drains all of their nodes at once',
    scenario: {
      groups: [{ name: 'web', spec: rollingUpdate(2, 0) }],
      workloads: [{ ...api, name: 'db' }, api],
      change: ROLLOUT,
    },
    severity: 'warning',
    subjects: [...subjects, 'Deployment/shop/db'],
    text: { message: '2 workloads lose every replica at the same time: shop/api and shop/db.' },
    unless: 'it drains one at a time',
    neighbour: { groups: [{ name: 'web' }] },
  },
  {
    kind: 'outage',
    when: 'the only pod is on a machine that may go',
    scenario: { groups: [TIED_WEB], workloads: [{ ...api, on: ['web-2'] }], change: SCALE_DOWN },
    severity: 'warning',
    subjects,
    params: { certain: false },
    text: {
      message: '1 workload may lose every replica at the same time: shop/api.',
      details: ['Deployment shop/api: its only pod'],
    },
    unless: 'it is the pod of a Job',
    neighbour: { workloads: [{ ...api, kind: 'Job', on: ['web-2'] }] },
  },
  {
    kind: 'pods-unknown',
    when: 'a NoExecute taint meets pods that cannot be read',
    scenario: { unreadable: FORBIDDEN, change: changeWeb({ taints: [NO_EXECUTE] }) },
    severity: 'warning',
    params: { which: 'all', gap: FORBIDDEN },
    text: {
      message:
        'The effect on pods is not known: they may be lost, stay Pending or stall a drain. You may not list them.',
      loss: 'the effect on pods is not known',
    },
    unless: 'the change takes no pod away',
    neighbour: { change: tainted },
  },
  {
    kind: 'pods-unknown',
    when: 'a drain meets pods of which some are hidden',
    scenario: { workloads: [api], gaps: { pods: { kind: 'unreadable-pods' } }, change: DRAIN },
    severity: 'warning',
    params: { which: 'others' },
    text: {
      message:
        'The effect on other pods is not known: they may be lost, stay Pending or stall a drain. Some pods could not be read.',
    },
    unless: 'only the budgets are hidden',
    neighbour: { gaps: { budgets: FORBIDDEN } },
  },
]);

test.each<[string, string, Scenario]>([
  ['2 pods move. All fit.', 'good', { workloads: [{ ...api, cpu: 3 }], change: ROLLOUT }],
  [
    '2 pods move. All fit. 2 pods wait for a new machine first.',
    'info',
    {
      groups: [{ name: 'web', spec: rollingUpdate(0, 1) }],
      workloads: [{ ...api, cpu: 3 }],
      change: ROLLOUT,
    },
  ],
  [
    '1 pod moves.',
    'info',
    { workloads: [{ ...api, podSpec: CLAIMED_VOLUME }], gaps: { volumes: FORBIDDEN }, change: DRAIN },
  ],
  ['1 pod moves.', 'info', { workloads: [{ ...api, cpu: 3 }], change: DRAIN }],
  ['At least 1 pod moves.', 'info', { workloads: [api], gaps: { pods: FORBIDDEN }, change: DRAIN }],
  ['Some of 2 pods move. All fit.', 'good', { groups: [TIED_WEB], workloads: [api], change: SCALE_DOWN }],
])('"%s" has the severity %s', (message, severity, scenario) => {
  const { predictions } = describeForesight(reviewOf(scenario).foresight);
  expect(predictions.filter(({ kind }) => kind === 'moves')).toMatchObject([{ message, severity }]);
});

test.each<[DataGap, string]>([
  [{ kind: 'loading', resource: 'nodes' }, 'The nodes are still being listed. Review again in a moment.'],
  [{ kind: 'out-of-reach', reason: 'connect ETIMEDOUT' }, 'The cluster is out of reach: connect ETIMEDOUT.'],
  [{ kind: 'not-listed', reason: 'You may not list pods.' }, 'You may not list pods.'],
])('the gap %j is explained', (unreadable, reason) => {
  const { unchecked } = describeForesight(reviewOf({ unreadable, change: tainted }).foresight);
  expect(unchecked).toEqual([`Not checked: the effect on pods. ${reason}`]);
});

test('no outage is claimed while other replicas may be hidden', () => {
  const { foresight } = reviewOf({
    workloads: [{ ...api, on: ['web-1'] }],
    gaps: { pods: FORBIDDEN },
    change: DRAIN,
  });
  expect(foresight.predictions.map(({ kind }) => kind)).toEqual(['pods-unknown', 'moves']);
});
