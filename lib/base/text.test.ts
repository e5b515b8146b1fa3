import { expect, test } from 'vitest';
import { count, nameList } from './text';

test.each([
  [[], ''],
  [['a'], 'a'],
  [['a', 'b'], 'a and b'],
  [['a', 'b', 'c'], 'a, b and c'],
  [['a', 'b', 'c', 'd', 'e'], 'a, b, c and 2 more'],
])('lists %j', (names, text) => {
  expect(nameList(names, 3)).toBe(text);
});

test('counts in the singular only for one', () => {
  expect([0, 1, 2, 1200].map((amount) => count(amount, 'node'))).toEqual([
    '0 nodes',
    '1 node',
    '2 nodes',
    '1200 nodes',
  ]);
});
