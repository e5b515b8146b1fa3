import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED, someFields } from '@/testing/properties';
import { differences } from '@/lib/base/differences';
import { merge } from './merge';

test('edits in different places both survive, without a conflict', () => {
  fc.assert(
    fc.property(someFields, someFields, someFields, someFields, (left, right, myLeft, theirRight) => {
      const versions = {
        opened: { left, right },
        mine: { left: myLeft, right },
        theirs: { left, right: theirRight },
      };
      expect(merge(versions)).toEqual({ value: { left: myLeft, right: theirRight }, conflicts: [] });
    }),
    SEEDED,
  );
});

test('whether there is a conflict does not depend on who came first', () => {
  fc.assert(
    fc.property(someFields, someFields, someFields, (opened, one, other) => {
      expect(merge({ opened, mine: one, theirs: other }).conflicts).toHaveLength(
        merge({ opened, mine: other, theirs: one }).conflicts.length,
      );
    }),
    SEEDED,
  );
});

test('a keyed list conflicts per entry, and another list as a whole', () => {
  const taint = (key: string, value = '') => ({ key, value, effect: 'NoSchedule' });
  expect(
    merge({
      opened: [taint('a'), taint('b')],
      mine: [taint('a', 'mine')],
      theirs: [taint('a', 'theirs'), taint('b'), taint('c')],
    }),
  ).toEqual({
    value: [taint('a', 'mine'), taint('c')],
    conflicts: [{ path: ['a:NoSchedule', 'value'], opened: '', mine: 'mine', theirs: 'theirs' }],
  });
  expect(merge({ opened: [1], mine: [1, 2], theirs: [1, 3] }).conflicts).toMatchObject([{ path: [] }]);
});

test('empty, absent and null all differ', () => {
  expect(differences({ a: {}, b: null, c: '' }, { b: '', d: [] }).map(({ path }) => path.join())).toEqual([
    'a',
    'b',
    'c',
    'd',
  ]);
});
