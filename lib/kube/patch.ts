import { dequal as equal } from 'dequal';
import { isFields, stringAt, toPointer, valueAt, type Fields, type Path } from '@/lib/base/path';

function changedKeys(before: Fields, after: Fields): string[] {
  return Object.keys({ ...before, ...after }).filter((key) => !equal(before[key], after[key]));
}

/** The RFC 7386 patch from `before` to `after`. */
export function mergePatch(before: Fields, after: Fields): Fields {
  const entries = changedKeys(before, after).map((key): [string, unknown] => {
    const [old, next] = [before[key], after[key]];
    if (isFields(old) && isFields(next)) return [key, mergePatch(old, next)];
    // Naming each entry of a map that goes keeps a printed command from wiping entries added since.
    if (isFields(old) && next === undefined && ['labels', 'annotations'].includes(key))
      return [key, mergePatch(old, {})];
    return [key, next ?? null];
  });
  return Object.fromEntries(entries);
}

/** RFC 7386: maps merge, null removes, and anything else replaces. */
export function withMergePatch<T>(target: T, patch: unknown): T {
  if (!isFields(patch)) return patch as T;
  const entries = Object.keys({ ...(isFields(target) && target), ...patch })
    .filter((key) => valueAt(patch, [key]) !== null)
    .map((key) => {
      const [old, change] = [valueAt(target, [key]), valueAt(patch, [key])];
      return [key, change === undefined ? old : withMergePatch(old, change)];
    });
  return Object.fromEntries(entries) as T;
}

export interface PatchOperation {
  op: 'add' | 'remove' | 'test';
  path: string;
  value?: unknown;
}

const nameOf = (item: unknown): string | undefined => stringAt(item, ['name']);

function isNamedList(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.every(nameOf) && new Set(value.map(nameOf)).size === value.length;
}

/** The RFC 6902 patch from `before` to `after`. It edits lists of named items one item at a time. */
export function jsonPatch(before: unknown, after: unknown, path: Path = []): PatchOperation[] {
  if (after === undefined) return [{ op: 'remove', path: toPointer(path) }];
  if (isFields(before) && isFields(after)) {
    return changedKeys(before, after).flatMap((key) => jsonPatch(before[key], after[key], [...path, key]));
  }
  const itemEdits =
    isNamedList(before) && isNamedList(after) ? namedListPatch(before, after, path) : undefined;
  return itemEdits ?? [{ op: 'add', path: toPointer(path), value: after }];
}

function namedListPatch(before: unknown[], after: unknown[], path: Path): PatchOperation[] | undefined {
  const twinIn = (list: unknown[], item: unknown): unknown =>
    list.find((other) => nameOf(other) === nameOf(item));
  const kept = before.filter((item) => twinIn(after, item));
  const added = after.filter((item) => !twinIn(before, item));
  if (!equal([...kept, ...added].map(nameOf), after.map(nameOf))) return undefined;

  const edits = before.map((item, index): PatchOperation[] => {
    const twin = twinIn(after, item);
    if (equal(item, twin)) return [];
    const guard: PatchOperation = {
      op: 'test',
      path: toPointer([...path, index, 'name']),
      value: nameOf(item),
    };
    return [guard, ...jsonPatch(item, twin, [...path, index])];
  });
  // Last item first, so that a removal moves no index that is still to come.
  return [
    ...edits.reverse().flat(),
    ...added.map((value) => ({ op: 'add' as const, path: toPointer([...path, '-']), value })),
  ];
}
