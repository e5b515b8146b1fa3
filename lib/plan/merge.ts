/** The three-way merge behind "no lost update". */
import { dequal as equal } from 'dequal';
import { isFields, type Path } from '@/lib/base/path';

/** One value as it was when the form opened, as the operator wants it, and as it is now. */
export interface Versions<T = unknown> {
  opened: T;
  mine: T;
  theirs: T;
}

export interface Merged<T> {
  /** Where both sides changed one entry, this holds the operator's. */
  value: T;
  conflicts: (Versions & { path: Path })[];
}

const IDENTITIES = [['name'], ['key', 'effect'], ['type', 'status']];

function identityOf(item: unknown): string | undefined {
  if (typeof item === 'string') return item;
  const keys =
    isFields(item) && IDENTITIES.find((names) => names.every((name) => typeof item[name] === 'string'));
  return keys ? keys.map((name) => String(item[name])).join(':') : undefined;
}

/** A map's entries, or those of a list whose items can be told apart. */
export function entriesOf(value: unknown): Map<string, unknown> | undefined {
  if (isFields(value)) return new Map(Object.entries(value));
  if (!Array.isArray(value)) return undefined;
  const entries = new Map((value as unknown[]).map((item) => [identityOf(item), item]));
  return entries.size === value.length && !entries.has(undefined)
    ? (entries as Map<string, unknown>)
    : undefined;
}

export function merge<T>({ opened, mine, theirs }: Versions<T>, path: Path = []): Merged<T> {
  if (equal(opened, theirs) || equal(mine, theirs)) return { value: mine, conflicts: [] };
  if (equal(opened, mine)) return { value: theirs, conflicts: [] };

  const [base, myEntries, theirEntries] = [entriesOf(opened ?? {}), entriesOf(mine), entriesOf(theirs)];
  if (!base || !myEntries || !theirEntries || Array.isArray(mine) !== Array.isArray(theirs)) {
    return { value: mine, conflicts: [{ path, opened, mine, theirs }] };
  }
  const merged = [...new Set([...theirEntries.keys(), ...myEntries.keys()])].map((key) => ({
    key,
    ...merge({ opened: base.get(key), mine: myEntries.get(key), theirs: theirEntries.get(key) }, [
      ...path,
      key,
    ]),
  }));
  const kept = merged.filter(({ value }) => value !== undefined);
  const value = Array.isArray(mine)
    ? kept.map((entry) => entry.value)
    : Object.fromEntries(kept.map((entry) => [entry.key, entry.value]));
  return { value: value as T, conflicts: merged.flatMap(({ conflicts }) => conflicts) };
}
