import { expect, test } from 'vitest';
import { describePoints, pointsOf } from './series';

const minute = (amount) => Date.UTC(2026, 0, 1, 0, amount);
const at = (amount) => new Date(minute(amount)).toISOString();

test('the line breaks in a gap, and the text tells what the chart shows', () => {
  const samples = [
    [0, 3],
    [20, 1],
    [30, 3],
  ].map(([time, ready]) => ({ at: at(time), ready, desired: 3 }));
  const points = pointsOf(samples, [{ from: at(40), to: at(45) }], minute(10), minute(60));
  expect(points.map(({ ready }) => ready)).toEqual([3, 1, 3, 3, null, 3, 3]);
  expect(describePoints(points, 0)).toBe(
    'The chart shows the last 50 min. Nodes were missing for 10 min, and at worst 1 of 3 were Ready. Nothing was recorded for 5 min.',
  );
});
