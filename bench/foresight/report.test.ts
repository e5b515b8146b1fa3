import { expect, test } from 'vitest';
import { targetsOf } from './report';

const QUIET = { machineErrors: [], happened: {}, unannounced: [], warnings: [], unchecked: [] };

/** The labels of the targets that a run misses, if one of its cases differs from a quiet one. */
const missed = (cases, verdict) =>
  targetsOf([{ ...QUIET, ...verdict }, ...Array(cases - 1).fill(QUIET)], 0).flatMap(([label, , met]) =>
    met ? [] : label,
  );

test.each([
  [300, 18, 360, []],
  [300, 19, 360, ['False warnings']],
  [30, 0, 0, []],
  [30, 5, 48, []],
  [30, 6, 48, ['False warnings (at most 11.3% in this sample)']],
])('%i cases with %i false warnings of %i miss %j', (cases, wrong, length, targets) => {
  const warnings = Array.from({ length }, (_, index) => ({
    kind: 'stall',
    named: ['shop/web'],
    confirmed: index < wrong ? 0 : 1,
  }));
  expect(missed(cases, { warnings })).toEqual(targets);
});

test('a sample has no allowance for an unannounced event or a wrong machine', () => {
  const unannounced = [{ kind: 'stranded', name: 'shop/web', excused: false }];
  expect(missed(30, { unannounced, machineErrors: ['created: said 1, saw 2'] })).toEqual([
    'Changes with a wrong machine count, name or pace',
    'Unannounced: stranded',
  ]);
});
