import { expect, test } from 'vitest';
import { finishDiagnosis } from './diagnosis';

const now = Date.parse('2026-01-01T00:02:00Z');
const draft = { kind: 'never-joined', since: '2026-01-01T00:00:00Z', reportAfterMs: 300_000, blocks: true };

test.each([
  ['waits while the deadline has not passed', 600_000, true, []],
  ['is told early where it has stalled its group', 60_000, true, [{ stalled: true, severity: 'error' }]],
  ['waits where it holds nothing up', 60_000, false, []],
])('a cause that is two minutes old %s', (_, deadlineMs, blocks, expected) => {
  expect(finishDiagnosis({ ...draft, blocks }, 'web-1', { deadlineMs, now })).toMatchObject(expected);
});
