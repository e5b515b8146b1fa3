import { expect, test } from 'vitest';
import { listAt, stringAt, valueAt, withValue } from './path';

test('a missing field, one of another type and an inherited one all read as absent', () => {
  expect([stringAt({ a: 1 }, ['a']), stringAt(null, ['a', 0]), valueAt({}, ['constructor'])]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  expect(listAt({ a: 'text' }, ['a'])).toEqual([]);
});

test('a write copies, and keeps empty, null and absent apart', () => {
  const original = { empty: {}, none: null, deep: { text: '' } };
  expect(withValue(original, ['deep', 'list', 0], null)).toStrictEqual({
    ...original,
    deep: { text: '', list: [null] },
  });
  expect(original.deep).toEqual({ text: '' });
});

test('a removal takes along the parents that it empties, but no list item and nothing already empty', () => {
  expect(withValue({ a: { b: { c: 1 } }, d: {} }, ['a', 'b', 'c'], undefined)).toEqual({ d: {} });
  expect(withValue({ list: [{ a: 1 }, 2] }, ['list', 0, 'a'], undefined)).toEqual({ list: [{}, 2] });
  expect(withValue({ a: {} }, ['a', 'b'], undefined)).toEqual({ a: {} });
});
