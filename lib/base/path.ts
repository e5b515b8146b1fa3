/** Reading and editing objects in which any field may be missing or of an unexpected type. */
import { append, nil, pointerSegments } from '@hyperjump/json-pointer';

export type Path = readonly (string | number)[];
export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function child(parent: unknown, key: string | number): unknown {
  if (typeof parent !== 'object' || parent === null || !Object.hasOwn(parent, key)) return undefined;
  return (parent as Fields)[key];
}

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce(child, root);
}

export function stringAt(root: unknown, path: Path): string | undefined {
  const value = valueAt(root, path);
  return typeof value === 'string' ? value : undefined;
}

export function numberAt(root: unknown, path: Path): number | undefined {
  const value = valueAt(root, path);
  return typeof value === 'number' ? value : undefined;
}

export function fieldsAt(root: unknown, path: Path): Fields | undefined {
  const value = valueAt(root, path);
  return isFields(value) ? value : undefined;
}

export function listAt(root: unknown, path: Path): unknown[] {
  const value = valueAt(root, path);
  return Array.isArray(value) ? value : [];
}

export function stringMapAt(root: unknown, path: Path): Record<string, string> {
  const entries = Object.entries(fieldsAt(root, path) ?? {});
  return Object.fromEntries(
    entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'),
  );
}

/**
 * A copy of `root` with `value` at `path`. `undefined` removes the field, and with it every parent that it
 * leaves empty, because many schemas refuse `{}`.
 */
export function withValue<T>(root: T, path: Path, value: unknown): T {
  if (value === undefined && valueAt(root, path) === undefined) return root;
  return (replace(root, path, value) ?? {}) as T;
}

function replace(parent: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  const next = replace(child(parent, key), rest, value);
  if (typeof key === 'number') {
    const list: unknown[] = Array.isArray(parent) ? [...(parent as unknown[])] : [];
    // Only a direct removal shortens a list: an emptied item keeps its place.
    if (next === undefined && rest.length === 0) list.splice(key, 1);
    else list[key] = next ?? (rest.length > 0 ? {} : next);
    return list.length > 0 ? list : undefined;
  }
  const fields = isFields(parent) ? parent : {};
  if (next !== undefined) return { ...fields, [key]: next };
  const { [key]: removed, ...others } = fields;
  return Object.keys(others).length > 0 ? others : undefined;
}

/** RFC 6901: `/metadata/labels/example.com~1tier`. */
export function toPointer(path: Path): string {
  return path.reduce<string>((pointer, key) => append(String(key), pointer), nil);
}

export function fromPointer(pointer: string): string[] {
  return [...pointerSegments(pointer)];
}

/** A path as the API server prints it in errors: `spec.files[0].path`. */
export function formatPath(path: Path): string {
  return path.map((key, index) => (typeof key === 'number' ? `[${key}]` : index ? `.${key}` : key)).join('');
}
