import { isDeepStrictEqual } from 'node:util';

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A deep copy without the keys that are undefined. */
export const plain = <T>(value: T): T =>
  value === undefined ? value : (JSON.parse(JSON.stringify(value)) as T);

export const sameJson = (a: unknown, b: unknown): boolean => isDeepStrictEqual(plain(a), plain(b));

/** The merge patch that turns one plain object into another, or undefined when they are equal. */
export function mergePatchBetween(before: object, after: object): JsonObject | undefined {
  const patch: JsonObject = {};
  for (const key of new Set([...Object.keys(before), ...Object.keys(after)])) {
    const [old, next] = [(before as JsonObject)[key], (after as JsonObject)[key]];
    if (isDeepStrictEqual(old, next)) continue;
    patch[key] = isObject(old) && isObject(next) ? mergePatchBetween(old, next) : (next ?? null);
  }
  return Object.keys(patch).length > 0 ? patch : undefined;
}

/** Whether `whole` has every field of `part`. An item of a list may be anywhere in the other list. */
export function contains(whole: unknown, part: unknown): boolean {
  if (Array.isArray(part)) {
    return part.every((item) => Array.isArray(whole) && whole.some((other) => contains(other, item)));
  }
  if (!isObject(part)) return whole === part;
  return Object.entries(part).every(([key, value]) => isObject(whole) && contains(whole[key], value));
}

/** Leaves out objects that hold nothing, which v1beta2 refuses. Lists are kept as they are. */
export function withoutEmpty<T>(value: T): T | undefined {
  if (!isObject(value)) return value;
  const entries = Object.entries(value)
    .map(([key, child]) => [key, withoutEmpty(child)] as const)
    .filter(([, child]) => child !== undefined);
  return entries.length > 0 ? (Object.fromEntries(entries) as T) : undefined;
}

export const valueAt = (root: unknown, dottedPath: string): unknown =>
  dottedPath.split('.').reduce((value, key) => (isObject(value) ? value[key] : undefined), root);

/** Applies a merge patch, and leaves `target` as it is. */
export function mergeInto(target: unknown, patch: unknown): unknown {
  if (!isObject(patch)) return patch;
  const base = isObject(target) ? target : {};
  const changed = Object.entries(patch).map(([key, value]) => [key, mergeInto(base[key], value)] as const);
  const entries = Object.entries({ ...base, ...Object.fromEntries(changed) });
  return Object.fromEntries(entries.filter(([key]) => patch[key] !== null));
}
