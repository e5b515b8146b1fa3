import { count, nameList } from '@/lib/text';

/** `Map.groupBy`, which Node.js 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) remembered(groups, keyOf(item), () => []).push(item);
  return groups;
}

export function remembered<Key, Value>(known: Map<Key, Value>, key: Key, make: () => NoInfer<Value>): Value {
  if (!known.has(key)) known.set(key, make());
  return known.get(key) as Value;
}

export function distinct<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}

/** As many names as a sentence can carry. */
export const NAMES_IN_A_SENTENCE = 3;

export function few(names: string[]): string {
  return nameList(names, NAMES_IN_A_SENTENCE);
}

/** "1 pod moves", "3 pods move". */
export function podsThat(amount: number, one: string, many: string): string {
  return `${count(amount, 'pod')} ${amount === 1 ? one : many}`;
}
