import { expect, it } from 'vitest';
import { formatBytes, parseQuantity } from './quantity';

it.each([
  ['300m', 0.3],
  ['1.5Gi', 1.5 * 2 ** 30],
  ['20G', 20e9],
  ['1e3', 1000],
  ['1E', 1e18],
  ['.5k', 500],
  ['-1Ki', -1024],
  [4, 4],
  ['0', 0],
])('reads %j', (quantity, amount) => {
  expect(parseQuantity(quantity)).toBe(amount);
});

it.each(['', 'Gi', '1K', '16GB', '1 Gi', '1e999', null, undefined, {}, NaN])('does not read %j', (value) => {
  expect(parseQuantity(value)).toBeUndefined();
});

it.each([
  [0, '0 B'],
  [1023, '1023 B'],
  [1536 * 2 ** 20, '1.5 GiB'],
  [20e9, '18.63 GiB'],
  [2 ** 30 - 1, '1 GiB'],
])('formats %d bytes as %s', (bytes, text) => {
  expect(formatBytes(bytes)).toBe(text);
});
