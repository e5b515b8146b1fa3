/** Go's values, and how it prints them. */
import { CHARACTERS_PER_STEP, checkDepth, checkLength, UnsupportedTemplate, type Budget } from './limits';

/** A `bigint` is an integer, and a `number` a float, as every number from JSON is. A missing key gives `undefined`. */
export type Value = string | boolean | bigint | number | null | undefined | Value[] | Dictionary;
export type Dictionary = Map<string, Value>;

/** A Go value of which only the fields can be read. */
export class Struct extends Map<string, Value> {}

export function isNil(value: Value): value is null | undefined {
  return value === null || value === undefined;
}

export function isTrue(value: Value): boolean {
  if (Array.isArray(value)) return value.length > 0;
  return value instanceof Map ? value.size > 0 : Boolean(value);
}

export function kindOf(value: Value): string {
  if (isNil(value)) return 'invalid';
  if (typeof value === 'object') return Array.isArray(value) ? 'slice' : 'map';
  if (typeof value === 'bigint') return 'int';
  if (typeof value === 'number') return 'float64';
  return typeof value === 'boolean' ? 'bool' : 'string';
}

export function fromJson(json: unknown, depth = 0): Value {
  checkDepth(depth);
  if (typeof json !== 'object' || json === null) return json as Value;
  if (Array.isArray(json)) return json.map((item) => fromJson(item, depth + 1));
  const entries = Object.entries(json).filter(([, item]) => item !== undefined);
  return new Map(entries.map(([key, item]) => [key, fromJson(item, depth + 1)]));
}

/** Pays for one pass over a value. This also ends at a map that holds itself. */
export function spendOn(budget: Budget, value: Value, depth = 0): void {
  checkDepth(depth);
  if (typeof value === 'string') checkLength(value.length);
  budget.spend(typeof value === 'string' ? 1 + value.length / CHARACTERS_PER_STEP : 1);
  if (typeof value === 'object') for (const item of value ?? []) spendOn(budget, item, depth + 1);
}

/** Go visits a map in the order of its keys. */
export function sortedEntries(map: Dictionary): [string, Value][] {
  if (map instanceof Struct) throw new UnsupportedTemplate('a version as a whole');
  return [...map].sort(([a], [b]) => (a < b ? -1 : 1));
}

function formatFloat(value: number): string {
  const size = Math.abs(value);
  const isPlain = size === 0 || (size >= 1e-4 && size < 1e6);
  return isPlain ? String(value) : value.toExponential().replace(/e([+-])(\d)$/, 'e$10$2');
}

/** Go's `%v`. */
export function format(value: Value): string {
  if (isNil(value)) return '<nil>';
  if (typeof value === 'number') return formatFloat(value);
  if (typeof value !== 'object') return String(value);
  if (Array.isArray(value)) return `[${value.map(format).join(' ')}]`;
  const entries = sortedEntries(value).map(([key, item]) => `${key}:${format(item)}`);
  return `map[${entries.join(' ')}]`;
}

export const ESCAPES = new Map(
  Object.entries({ a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v', '\\': '\\', '"': '"' }),
);
const LETTERS = new Map([...ESCAPES].map(([letter, character]) => [character, letter]));

/** Go's `%q`. */
export function quote(text: string): string {
  const escaped = text.replace(/["\\]|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu, (character) => {
    const code = character.codePointAt(0) ?? 0;
    const [prefix, digits] = code < 0x80 ? ['x', 2] : code <= 0xffff ? ['u', 4] : ['U', 8];
    return `\\${LETTERS.get(character) ?? prefix + code.toString(16).padStart(digits, '0')}`;
  });
  return `"${escaped}"`;
}

export function toJson(value: Value): string {
  if (typeof value === 'bigint') return String(value);
  if (Array.isArray(value)) return `[${value.map(toJson).join(',')}]`;
  if (!(value instanceof Map)) return JSON.stringify(value ?? null);
  return `{${sortedEntries(value).map(([key, item]) => `${JSON.stringify(key)}:${toJson(item)}`)}}`;
}
