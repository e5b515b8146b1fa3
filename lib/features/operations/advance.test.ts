import { expect, test } from 'vitest';
import { operationOf, START, stepIn } from '@/testing/fleet-facts';
import { advance } from './advance';
import { secondsLeftOf } from './estimate';
import { removedApisIn } from './removed-apis';
import { currentSteps, phaseOf, waitOf } from './schedule';

const at = (seconds) => new Date(START + seconds * 1000).toISOString();
const BUSY = { finished: false, done: 0, mark: 0, frozen: false, deadlineMs: 600_000, unhealthy: [] };
const [DONE, SICK] = [{ finished: true }, { finished: true, unhealthy: ['Deployment shop/web'] }];

test.each([
  ['ends when all is healthy', 0, [[1, DONE]], 'done'],
  [
    'waits for a workload',
    0,
    [
      [1, SICK],
      [500, SICK],
    ],
    'checking',
  ],
  [
    'halts on a workload that stays sick',
    0,
    [
      [1, SICK],
      [700, SICK],
    ],
    'unhealthy',
  ],
  [
    'halts without progress',
    0,
    [
      [1, {}],
      [700, {}],
    ],
    'stalled',
  ],
  [
    'goes on while there is progress',
    0,
    [
      [1, {}],
      [500, { mark: 1 }],
      [1000, { mark: 1 }],
    ],
    'running',
  ],
  [
    'halts at once on a failed machine',
    0,
    [
      [1, {}],
      [2, { failure: 'No such image' }],
    ],
    'stalled',
  ],
  [
    'halts in a frozen cluster',
    0,
    [
      [1, {}],
      [2, { frozen: true }],
    ],
    'frozen',
  ],
  [
    'soaks',
    60,
    [
      [1, DONE],
      [60, DONE],
    ],
    'soaking',
  ],
  [
    'ends after its soak',
    60,
    [
      [1, DONE],
      [61, DONE],
    ],
    'done',
  ],
  [
    'soaks anew after trouble',
    60,
    [
      [1, DONE],
      [30, SICK],
      [40, DONE],
      [90, DONE],
    ],
    'soaking',
  ],
  [
    'halts on a workload that flaps',
    500,
    [
      [1, DONE],
      [100, SICK],
      [110, DONE],
      [500, SICK],
      [510, DONE],
      [800, SICK],
    ],
    'unhealthy',
  ],
])('a step %s', (_, soakSeconds, looks, outcome) => {
  const last = looks.reduce(
    (step, [seconds, seen]) => advance(step, { ...BUSY, ...seen }, START + seconds * 1000),
    stepIn('a', { phase: 'running', soakSeconds }),
  );
  expect(last.halt?.kind ?? last.phase).toBe(outcome);
});

test('a halt in one cluster lets a running step finish and starts no other, and a wave waits for the one before', () => {
  const halt = { kind: 'stalled', at: at(0), details: [] };
  const steps = [
    stepIn('a', { phase: 'running', halt }),
    stepIn('b', { phase: 'running' }),
    stepIn('b'),
    stepIn('c'),
    stepIn('d', { wave: 1 }),
  ];
  const operation = operationOf(steps);
  expect(
    currentSteps(operation).map((step) => [steps.indexOf(step), waitOf(operation, step, START)]),
  ).toEqual([
    [0, undefined],
    [1, undefined],
    [3, 'halt'],
  ]);
  expect(phaseOf(operation, START)).toBe('halted');
});

test('the estimate takes the pace so far, and the slowest cluster of each wave', () => {
  const done = stepIn('a', { phase: 'done', startedAt: at(0), endedAt: at(200) });
  const rest = [
    stepIn('b', { wave: 1, machines: 3 }),
    stepIn('c', { wave: 1 }),
    stepIn('d', { wave: 2, soakSeconds: 50 }),
  ];
  expect([
    secondsLeftOf(operationOf(rest), START),
    secondsLeftOf(operationOf([done, ...rest]), START),
  ]).toEqual([null, 550]);
});

test('only APIs that were requested, and that the version removes, are named', () => {
  const sample = (resource, removed, value = 1) =>
    `apiserver_requested_deprecated_apis{group="a.k8s.io",removed_release="${removed}",resource="${resource}",subresource="",version="v1beta1"} ${value}`;
  const metrics = [
    sample('gone', '1.35'),
    sample('later', '1.36'),
    sample('never', ''),
    sample('unused', '1.35', 0),
  ].join('\n');
  expect(removedApisIn(metrics, 'v1.35.1')).toEqual(['gone of a.k8s.io/v1beta1']);
});
