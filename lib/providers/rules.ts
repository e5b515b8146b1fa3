/** Small parts from which the providers' rules are written. */
import { listAt, valueAt, type Path } from '@/lib/base/path';
import type { FieldProblem } from '@/lib/base/reading';

/** Go reads null and the empty string as it reads a missing field. */
export function isSet(root: unknown, path: Path): boolean {
  return (valueAt(root, path) ?? '') !== '';
}

export function problemIf(broken: boolean, path: Path, message: string): FieldProblem[] {
  return broken ? [{ path, message }] : [];
}

export function itemPaths(root: unknown, list: Path): Path[] {
  return listAt(root, list).map((_, index) => [...list, index]);
}

/** Candidate paths from dotted text, in which a number is a list index. */
export function paths(...dotted: string[]): Path[] {
  return dotted.map((path) => path.split('.').map((key) => (/^\d+$/.test(key) ? Number(key) : key)));
}
