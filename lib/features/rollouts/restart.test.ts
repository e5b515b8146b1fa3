import { expect, it } from 'vitest';
import { restartTime } from './restart';

const CREATION_TIMES = ['2026-03-01T08:00:00Z', '2026-03-01T09:00:00Z', undefined];
const NOW = Date.parse('2026-03-01T12:00:05Z');

it.each([
  ['the moment of the click, in whole seconds', '2026-03-01T15:00:00.789+03:00', '2026-03-01T12:00:00Z'],
  ['no clock that is behind, which would spare a machine', '2026-03-01T08:30:00Z', '2026-03-01T09:00:01Z'],
  ['no clock that is ahead, which would delay it', '2026-03-01T13:00:00Z', '2026-03-01T09:00:01Z'],
  ['the youngest machine when no time is given', undefined, '2026-03-01T09:00:01Z'],
])('a restart goes by %s', (_, askedAt, expected) => {
  expect(restartTime(askedAt, CREATION_TIMES, NOW)).toBe(expected);
});
