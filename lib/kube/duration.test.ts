import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '@/testing/properties';
import { formatAge, formatDuration, formatGoDuration, parseDuration } from './duration';

test.each([
  ['90', 90],
  ['90s', 90],
  ['5m', 300],
  ['1h30m', 5400],
  [' 1H 30 min ', 5400],
  ['1.5h', 5400],
  ['５m\u200b', 300],
  ['0', 0],
])('reads %j', (text, seconds) => {
  expect(parseDuration(text)).toBe(seconds);
});

test.each(['', '-5', '5x', 'm', '1h30', '1,5h', '1e3'])('refuses %j', (text) => {
  expect(parseDuration(text)).toBeUndefined();
});

test('reads back both of its own spellings', () => {
  fc.assert(
    fc.property(fc.nat(1_000_000), (seconds) => {
      expect([formatDuration(seconds), formatGoDuration(seconds)].map(parseDuration)).toEqual([
        seconds,
        seconds,
      ]);
    }),
    SEEDED,
  );
});

test('an age is rounded down, and never negative', () => {
  expect([-5000, 59_999, 40 * 60_000, 5 * 3_600_000, 49 * 3_600_000].map(formatAge)).toEqual([
    '0 s',
    '59 s',
    '40 min',
    '5 h',
    '2 days',
  ]);
});
