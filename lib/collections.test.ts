import fc from 'fast-check';
import { expect, test } from 'vitest';
import { firstInOrder } from './collections';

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
