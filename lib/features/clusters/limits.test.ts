import { expect, test } from 'vitest';
import { describeFinding } from '@/lib/api/wording';
import { exceededLimits, limitWarnings } from './limits';
import { describeExceededLimits } from './wording';

const LIMITS = { maxWorkerNodes: 5, limitContact: 'the platform team' };
const usage = (nodes: number, peak = nodes) => ({
  requested: { nodes, vcpus: nodes * 4 },
  peak: { nodes: peak, vcpus: peak * 4 },
});

test.each([
  ['requested', usage(6), 'This makes 6 worker nodes, past the limit of 5. Contact the platform team.'],
  [
    'peak',
    usage(5, 6),
    "At the autoscaler's maximum there would be 6 worker nodes, past the limit of 5. Contact the platform team.",
  ],
])('a change that raises the %s count past the limit gets a warning', (size, after, sentence) => {
  const warnings = limitWarnings(LIMITS, usage(4), after);
  expect(warnings).toMatchObject([
    { kind: 'limit-nodes', severity: 'warning', params: { size, used: 6, limit: 5 } },
  ]);
  expect(warnings.map((each) => describeFinding(each))).toEqual([sentence]);
});

test('a change that only reaches the limit, or lowers the count, gets no warning', () => {
  expect(limitWarnings(LIMITS, usage(4), usage(5))).toEqual([]);
  expect(limitWarnings(LIMITS, usage(8), usage(7))).toEqual([]);
});

test('only what is requested now exceeds a limit', () => {
  expect(exceededLimits(LIMITS, usage(5, 9))).toEqual([]);
  const exceeded = exceededLimits({ ...LIMITS, maxWorkerVcpus: 20 }, usage(6));
  expect(exceeded).toEqual([
    { amount: 'nodes', used: 6, limit: 5 },
    { amount: 'vcpus', used: 24, limit: 20 },
  ]);
  expect(describeExceededLimits(exceeded, undefined)).toBe(
    'Over the limit: 6 of 5 worker nodes and 24 of 20 worker vCPUs.',
  );
});
