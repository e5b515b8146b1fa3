import { expect, test } from 'vitest';
import { openingAt } from './window';
import { windowTextSchema } from './window-text';

test.each([
  ['past midnight', 'Sat 22:00-04:00 UTC', '2026-03-01T03:59Z', '2026-02-28T22:00Z', '2026-03-01T04:00Z'],
  ['at its close', 'Sat 22:00-04:00 UTC', '2026-03-01T04:00Z', '2026-03-07T22:00Z', '2026-03-08T04:00Z'],
  [
    'in the short night',
    'Sat 22:00-04:00 Europe/Berlin',
    '2026-03-28T12:00Z',
    '2026-03-28T21:00Z',
    '2026-03-29T02:00Z',
  ],
  [
    'in the long night',
    'Sat 22:00-04:00 Europe/Berlin',
    '2026-10-24T12:00Z',
    '2026-10-24T20:00Z',
    '2026-10-25T03:00Z',
  ],
  [
    'from a skipped time',
    'Sun 02:30-05:00 Europe/Berlin',
    '2026-03-28T12:00Z',
    '2026-03-29T01:30Z',
    '2026-03-29T03:00Z',
  ],
  [
    'wholly skipped',
    'Sun 02:15-03:00 Europe/Berlin',
    '2026-03-28T12:00Z',
    '2026-04-05T00:15Z',
    '2026-04-05T01:00Z',
  ],
  [
    'on the local day',
    'Mon 08:00-09:00 Pacific/Auckland',
    '2026-06-07T12:00Z',
    '2026-06-07T20:00Z',
    '2026-06-07T21:00Z',
  ],
])('a window %s', (_, text, now, opens, closes) => {
  expect(openingAt(windowTextSchema.parse(text), Date.parse(now))).toEqual({
    opensAt: Date.parse(opens),
    closesAt: Date.parse(closes),
  });
});

test.each([
  'sat, sun 2:00 – 4:00 europe/berlin',
  '"Saturday-Sunday 02:00-04:00, Europe/Berlin"',
  ' Sa,Su\u00a002:00-04:00 Europe/Berlin\r\n',
])('%j is the clean window', (text) => {
  expect(windowTextSchema.parse(text)).toEqual({
    days: ['Saturday', 'Sunday'],
    from: '02:00',
    until: '04:00',
    timeZone: 'Europe/Berlin',
  });
});

test.each([
  ['Sat 22:00-04:00', 'a time zone'],
  ['Sat 22:00-25:00 UTC', 'between 00:00 and 23:59'],
  ['Sabbat 22:00-04:00 UTC', 'A day must be'],
  ['Sat 22:00-04:00 Europe/Atlantis', 'not known'],
])('%j is refused', (text, words) =>
  expect(windowTextSchema.safeParse(text).error.issues[0].message).toContain(words),
);
