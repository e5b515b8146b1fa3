import { dequal as equal } from 'dequal';
import { isFields, type Fields, type Path } from './path';

/** The smallest places in which two values differ. Lists of different lengths differ as a whole. */
export function differences(
  before: unknown,
  after: unknown,
  path: Path = [],
): { path: Path; before: unknown; after: unknown }[] {
  if (equal(before, after)) return [];
  if (Array.isArray(before) && Array.isArray(after) && before.length === after.length) {
    return before.flatMap((item, index) => differences(item, after[index], [...path, index]));
  }
  const [old, next] = [before ?? {}, after ?? {}];
  const keys = isFields(old) && isFields(next) ? Object.keys({ ...old, ...next }) : [];
  if (keys.length === 0) return [{ path, before, after }];
  return keys.flatMap((key) => differences((old as Fields)[key], (next as Fields)[key], [...path, key]));
}
