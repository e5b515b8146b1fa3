import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { reviewOf } from '@/testing/foresight/review';
import { changeWeb, DRAIN, GOLD, LOCAL_DATA, NO_SCHEDULE, ROLLOUT } from '@/testing/foresight/samples';
import type { ChangeFacts } from '@/testing/foresight/scenario';
import { describeForesight, predictionLines } from './wording';

const cache = { name: 'cache', on: ['web-1'], podSpec: LOCAL_DATA };

test('the worst comes first, and gives the review its severity', () => {
  const text = describeForesight(reviewOf({ workloads: [cache], frozen: true, change: ROLLOUT }).foresight);
  expect(text.severity).toBe('danger');
  expect(predictionLines(text)).toEqual([
    'Replaces 2 machines, 1 at a time.',
    'Never fewer than 2 available, at most 3.',
    'Drained and destroyed: web-1 and web-2.',
    'Danger: 1 pod loses its local data (emptyDir): shop/cache-0.',
    '  shop/cache-0 on web-1',
    'Warning: The cluster is frozen, so nothing happens until the freeze is lifted.',
    'Warning: 1 workload loses every replica at the same time: shop/cache.',
    '  Deployment shop/cache: its only pod',
    '1 pod moves. All fit.',
    '  Deployment shop/cache: 1 of 1 pod',
    'Needs 12 vCPU and 24 GiB at the peak, against 8 vCPU and 16 GiB today.',
  ]);
});

test('long lists are whole in the data, and cut in the text', () => {
  const workloads = [{ ...cache, cpu: 0, on: range(105).map(() => 'web-1') }];
  const { foresight } = reviewOf({ workloads, change: DRAIN });
  const [text] = describeForesight(foresight).predictions;
  expect(foresight.predictions[0]).toHaveProperty('params.pods.length', 105);
  expect(text?.subjects).toHaveLength(100);
  expect(text?.details.slice(99)).toEqual(['shop/cache-99 on web-1', 'and 5 more']);
});

test.each<[string, boolean, ChangeFacts]>([
  ['a rollout', true, ROLLOUT],
  ['a scale-up', false, changeWeb({ replicas: 3 })],
  ['a new label', true, changeWeb({ labels: GOLD })],
  ['a NoSchedule taint', true, changeWeb({ taints: [NO_SCHEDULE] })],
  [
    'a PreferNoSchedule taint',
    false,
    changeWeb({ taints: [{ ...NO_SCHEDULE, effect: 'PreferNoSchedule' }] }),
  ],
  ['a cordon', true, { nodes: { 'web-1': { spec: { unschedulable: true } } } }],
  ['an annotation', false, { nodes: { 'web-1': { metadata: { annotations: { note: 'hello' } } } } }],
])('the review of %s reads pods: %s', (_, readsPods, change) => {
  expect(reviewOf({ change }).readsPods).toBe(readsPods);
});
