import { dequal as equal } from 'dequal';

/** Gives a Map. es-toolkit's gives an object, which reorders keys such as "10" and cannot be keyed by objects. */
export { group as groupBy } from 'd3-array';

export function remembered<Key, Value>(known: Map<Key, Value>, key: Key, make: () => NoInfer<Value>): Value {
  if (!known.has(key)) known.set(key, make());
  return known.get(key) as Value;
}

/** Works a result out once for each object or list. The stores replace those when they change, and never edit them. */
export function oncePer<Key extends object, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, make(key));
    return known.get(key) as Value;
  };
}

/** Keeps one result for each key, for as long as it is asked for with the same inputs. */
export function whileSame<Value>(): (key: object, inputs: readonly unknown[], make: () => Value) => Value {
  const kept = new WeakMap<object, { inputs: readonly unknown[]; value: Value }>();
  return (key, inputs, make) => {
    const before = kept.get(key);
    if (
      before?.inputs.length === inputs.length &&
      inputs.every((input, index) => input === before.inputs[index])
    )
      return before.value;
    const value = make();
    kept.set(key, { inputs, value });
    return value;
  };
}

/** Hands back the list that a key had before for as long as it has the same items, so that `oncePer` knows it again. */
export function keeper<Item>(): (key: object, items: Item[]) => Item[] {
  const kept = whileSame<Item[]>();
  return (key, items) => kept(key, items, () => items);
}

/** What a stable sort would put first, in one pass: a page of 50 should not cost a sort of 150,000. */
export function firstInOrder<Item>(
  items: Item[],
  amount: number,
  compare: (a: Item, b: Item) => number,
): Item[] {
  let best: Item[] = [];
  let bar: Item | undefined;
  for (const item of items) {
    if (bar !== undefined && compare(item, bar) >= 0) continue;
    if (best.push(item) < 2 * amount) continue;
    best = best.sort(compare).slice(0, amount);
    bar = best.at(-1);
  }
  return best.sort(compare).slice(0, amount);
}

/** A plain lookup would find the prototype's value under a key such as `constructor`. */
export function ownValue<Value>(record: Record<string, Value>, key: string): Value | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

/** The entries that differ, each with its value on both sides. */
export function changedEntries<Value>(
  before: Record<string, Value>,
  after: Record<string, Value>,
): [key: string, before: Value | undefined, after: Value | undefined][] {
  return Object.keys({ ...before, ...after })
    .map((key): [string, Value | undefined, Value | undefined] => [
      key,
      ownValue(before, key),
      ownValue(after, key),
    ])
    .filter(([, old, next]) => !equal(old, next));
}
