/** Lists and dictionaries. */
import { dequal as equal } from 'dequal';
import { chunk, uniqWith } from 'es-toolkit';
import { TemplateFailure, UnsupportedTemplate } from '@/lib/base/go-template/limits';
import {
  format,
  isNil,
  isTrue,
  sortedEntries,
  spendOn,
  type Dictionary,
  type Value,
} from '@/lib/base/go-template/values';
import { checked, fixed, variadic, type Functions } from './signature';

function itemAt(collection: Value, key: Value): Value {
  if (collection instanceof Map) return collection.get(checked('string', key));
  if (typeof collection === 'string') throw new UnsupportedTemplate('an index into a text');
  const [list, index] = [checked('slice', collection), checked('int', key)];
  if (index < 0 || index >= list.length)
    throw new TemplateFailure(`finds no item ${index} in a list of ${list.length}`);
  return list[index];
}

function lengthOf(value: Value): number {
  if (typeof value === 'string') return new TextEncoder().encode(value).length;
  return value instanceof Map ? value.size : checked('slice', value).length;
}

/** The keys come first, then the fallback, then the dictionary. */
function dig(values: Value[]): Value {
  let found = values.at(-1);
  for (const key of values.slice(0, -2).map((each) => checked('string', each))) {
    const map = checked('map', found ?? null);
    if (!map.has(key)) return values.at(-2);
    found = map.get(key);
  }
  return found;
}

function filtered(map: Dictionary, keys: string[], keeps: boolean): Dictionary {
  const named = new Set(keys);
  return new Map([...map].filter(([key]) => named.has(key) === keeps));
}

export function toStrings(value: Value): string[] {
  return (Array.isArray(value) ? value : [value]).filter((item) => !isNil(item)).map(format);
}

export const COLLECTION_FUNCTIONS: Functions = {
  index: variadic(['any'], 'any', (collection, keys) => keys.reduce(itemAt, collection)),
  len: fixed(['any'], (value) => BigInt(lengthOf(value))),

  list: (values) => values,
  first: fixed(['slice'], (list) => list[0]),
  last: fixed(['slice'], (list) => list.at(-1)),
  rest: fixed(['slice'], (list) => list.slice(1)),
  initial: fixed(['slice'], (list) => list.slice(0, -1)),
  append: fixed(['slice', 'any'], (list, item) => [...list, item]),
  prepend: fixed(['slice', 'any'], (list, item) => [item, ...list]),
  concat: variadic([], 'slice', (lists) => ([] as Value[]).concat(...lists)),
  reverse: fixed(['slice'], (list) => list.toReversed()),
  compact: fixed(['slice'], (list) => list.filter(isTrue)),
  has: fixed(['any', 'any'], (item, list) => checked('slice', list ?? []).some((each) => equal(each, item))),
  uniq: fixed(['slice'], (list, budget) =>
    uniqWith(list, (a, b) => {
      spendOn(budget, a);
      return equal(a, b);
    }),
  ),
  without: variadic(['slice'], 'any', (list, unwanted, budget) =>
    list.filter((item) => {
      spendOn(budget, unwanted);
      return !unwanted.some((each) => equal(each, item));
    }),
  ),
  toStrings: fixed(['any'], toStrings),
  sortAlpha: fixed(['any'], (list) => (Array.isArray(list) ? toStrings(list).sort() : [format(list)])),

  dict: (values) =>
    new Map(chunk(values, 2).map((pair) => [format(pair[0]), pair.length > 1 ? (pair[1] ?? null) : ''])),
  get: fixed(['map', 'string'], (map, key) => (map.has(key) ? map.get(key) : '')),
  set: fixed(['any', 'string', 'any'], (map, key, value) =>
    checked('map', map ?? null).set(key, value ?? null),
  ),
  unset: fixed(['map', 'string'], (map, key) => {
    map.delete(key);
    return map;
  }),
  hasKey: fixed(['map', 'string'], (map, key) => map.has(key)),
  keys: variadic([], 'map', (maps) => maps.flatMap((map) => sortedEntries(map).map(([key]) => key))),
  pick: variadic(['map'], 'string', (map, keys) => filtered(map, keys, true)),
  omit: variadic(['map'], 'string', (map, keys) => filtered(map, keys, false)),
  dig: variadic(['string', 'any', 'any'], 'any', (key, second, third, rest) =>
    dig([key, second, third, ...rest]),
  ),
};
