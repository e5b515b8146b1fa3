/** The types of the kubelet's settings and flags, and how a value is held against one. */
import { closest, distance } from 'fastest-levenshtein';
import { isFields, type Path } from '@/lib/base/path';
import { parseQuantity } from '@/lib/kube/quantity';

export type ValueType =
  | { type: 'any' | 'boolean' | 'text' | 'duration' | 'quantity' | 'threshold' | 'fraction' }
  | { type: 'integer'; least: number; most: number }
  | { type: 'choice'; choices: string[] }
  | { type: 'list'; item: ValueType }
  /** With `keys`, the kubelet refuses any other key. */
  | { type: 'map'; item: ValueType; keys?: string[] }
  /** The kubelet ignores a field that it does not know. */
  | { type: 'fields'; fields: Record<string, ValueType> };

export type Mismatch =
  | { cause: 'value'; path: Path; value: unknown; expected: ValueType }
  | { cause: 'unknown-field' | 'unknown-key'; path: Path; nearest?: string };

const GO_DURATION = /^[+-]?(0|((\d+(\.\d*)?|\.\d+)(ns|us|µs|ms|s|m|h))+)$/;
const LONGEST_NAME = 80;

/** The known name that was probably meant. */
export function nearestName(name: string, known: string[]): string | undefined {
  const typed = name.slice(0, LONGEST_NAME).toLowerCase();
  const spellings = known.map((each) => each.toLowerCase());
  const best = closest(typed, spellings);
  return distance(typed, best) <= Math.max(2, typed.length / 2) ? known[spellings.indexOf(best)] : undefined;
}

export function percentIn(value: unknown): number | undefined {
  const digits = typeof value === 'string' ? /^(\d+(?:\.\d+)?)%$/.exec(value)?.[1] : undefined;
  return digits === undefined ? undefined : Number(digits);
}

function isQuantity(value: unknown): boolean {
  return typeof value === 'string' && (parseQuantity(value) ?? -1) >= 0;
}

function hasType(expected: ValueType, value: unknown): boolean {
  switch (expected.type) {
    case 'any':
      return true;
    case 'boolean':
      return typeof value === 'boolean';
    case 'text':
      return typeof value === 'string';
    case 'duration':
      return typeof value === 'string' && GO_DURATION.test(value);
    case 'quantity':
      return isQuantity(value);
    case 'threshold':
      return isQuantity(value) || (percentIn(value) ?? Infinity) <= 100;
    case 'fraction':
      return typeof value === 'number' && value > 0 && value <= 1;
    case 'integer':
      return Number.isInteger(value) && Number(value) >= expected.least && Number(value) <= expected.most;
    case 'choice':
      return typeof value === 'string' && expected.choices.includes(value);
    case 'list':
      return Array.isArray(value);
    case 'map':
    case 'fields':
      return isFields(value);
  }
}

export function entryType(parent: ValueType, key: string): ValueType | undefined {
  if (parent.type === 'fields') return Object.hasOwn(parent.fields, key) ? parent.fields[key] : undefined;
  return parent.type === 'map' && (parent.keys?.includes(key) ?? true) ? parent.item : undefined;
}

export function mismatches(expected: ValueType, value: unknown, path: Path = []): Mismatch[] {
  if (!hasType(expected, value)) return [{ cause: 'value', path, value, expected }];
  if (expected.type === 'list')
    return (value as unknown[]).flatMap((item, index) => mismatches(expected.item, item, [...path, index]));
  if (expected.type !== 'map' && expected.type !== 'fields') return [];
  return Object.entries(value as object).flatMap(([key, entry]): Mismatch[] => {
    const type = entryType(expected, key);
    // Null removes a setting, and empty text stands for the default choice.
    if (entry === null || (entry === '' && type?.type === 'choice')) return [];
    if (type) return mismatches(type, entry, [...path, key]);
    const [cause, known] =
      expected.type === 'map'
        ? (['unknown-key', expected.keys ?? []] as const)
        : (['unknown-field', Object.keys(expected.fields)] as const);
    return [{ cause, path: [...path, key], nearest: nearestName(key, [...known]) }];
  });
}

const BOOLEAN_WORDS: Record<string, boolean> = {
  true: true,
  yes: true,
  on: true,
  false: false,
  no: false,
  off: false,
};

/** A typed value in the type that was meant, where only its YAML quotes are missing or too many. */
export function asMeant(expected: ValueType | undefined, value: unknown): unknown {
  if (!expected) return value;
  if (isFields(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, entry]) => [key, asMeant(entryType(expected, key), entry)]),
    );
  if (typeof value === 'object' || hasType(expected, value)) return value;
  const text = String(value);
  const word = text.toLowerCase();
  const readings = [
    text,
    Object.hasOwn(BOOLEAN_WORDS, word) ? BOOLEAN_WORDS[word] : text,
    text && Number(text),
  ];
  return readings.find((reading) => hasType(expected, reading)) ?? value;
}
