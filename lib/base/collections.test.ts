import fc from 'fast-check';
import { expect, test } from 'vitest';
import { firstInOrder, keeper } from './collections';

test('the first in order are those of a stable sort', () => {
  const property = fc.property(
    fc.array(fc.nat(9), { maxLength: 80, size: 'max' }),
    fc.nat(12),
    (ranks, amount) => {
      const items = ranks.map((rank, position) => ({ rank, position }));
      const byRank = (a: { rank: number }, b: { rank: number }) => a.rank - b.rank;
      expect(firstInOrder(items, amount, byRank)).toEqual(items.toSorted(byRank).slice(0, amount));
    },
  );
  fc.assert(property, { seed: 1 });
});

test('a kept list is handed back only while it has the very same items', () => {
  const [keep, key, a, b] = [keeper<object>(), {}, {}, {}];
  const first = keep(key, [a, b]);
  expect(keep(key, [a, b])).toBe(first);
  expect(keep({}, [a, b])).not.toBe(first);
  expect(keep(key, [a, {}])).not.toBe(first);
  expect(keep(key, [a])).toEqual([a]);
});
