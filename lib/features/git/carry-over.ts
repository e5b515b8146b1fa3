/** Makes the edits between two states of a live object to its document, which lacks the defaults and may differ. */
import { dequal as equal } from 'dequal';
import { isFields, valueAt, type Fields, type Path } from '@/lib/base/path';
import { parseDuration } from '@/lib/kube/duration';
import { entriesOf } from '@/lib/plan/merge';

export interface Drift {
  path: Path;
  inGit: unknown;
  inCluster: unknown;
  /** The change removes a field that Git does not have. */
  stays?: boolean;
}

/** Whether the live value could have come from the one in Git. */
function agrees(inGit: unknown, live: unknown): boolean {
  if (typeof inGit === 'object' && inGit !== null && typeof live === 'object')
    return (
      (!Array.isArray(inGit) || inGit.length === valueAt(live, ['length'])) &&
      Object.entries(inGit).every(([key, value]) => agrees(value, valueAt(live, [key])))
    );
  const isDuration = [inGit, live].every((each) => typeof each === 'string' && /^(\d+[hms])+$/.test(each));
  return isDuration
    ? parseDuration(String(inGit)) === parseDuration(String(live))
    : (inGit ?? undefined) === live;
}

function carryFields(
  before: Fields,
  after: Fields | undefined,
  inGit: Fields,
  path: Path,
  drifts: Drift[],
): Fields | undefined {
  const entries = Object.keys({ ...inGit, ...before, ...after })
    .map((key) => [key, carry(before[key], after?.[key], inGit[key], [...path, key], drifts)] as const)
    .filter(([, value]) => value !== undefined);
  return entries.length > 0 || equal(after, {}) ? Object.fromEntries(entries) : undefined;
}

function carry(before: unknown, after: unknown, inGit: unknown, path: Path, drifts: Drift[]): unknown {
  if (equal(before, after)) return inGit;
  // A block that Git lacks is written whole, since its fields may need each other. Labels never do.
  const isByField = isFields(inGit) || (!inGit && path.includes('metadata'));
  if (isByField && isFields(before ?? {}) && isFields(after ?? {}))
    return carryFields(
      (before ?? {}) as Fields,
      after as Fields | undefined,
      (inGit ?? {}) as Fields,
      path,
      drifts,
    );

  const [old, next, own] = [before, after, inGit].map((list) =>
    Array.isArray(list) ? entriesOf(list) : undefined,
  );
  if (
    old &&
    next &&
    own &&
    equal(
      [...old.keys()].filter((key) => next.has(key)),
      [...next.keys()].filter((key) => old.has(key)),
    )
  ) {
    const keys = [...new Set([...own.keys(), ...next.keys()])];
    const isMissing = keys.some(
      (key) => !own.has(key) && old.has(key) && !equal(old.get(key), next.get(key)),
    );
    if (isMissing) drifts.push({ path, inGit, inCluster: before });
    const carried = (key: string, index: number): unknown =>
      old.has(key) && !next.has(key)
        ? undefined
        : carry(old.get(key), next.get(key), own.get(key), [...path, index], drifts);
    return keys.map(carried).filter((item) => item !== undefined);
  }
  if (inGit !== undefined && !agrees(inGit, before)) drifts.push({ path, inGit, inCluster: before });
  if (inGit === undefined && after === undefined)
    drifts.push({ path, inGit, inCluster: before, stays: true });
  return after;
}

export function carryOver<T>(before: T, after: T, inGit: T): { value: T; drifts: Drift[] } {
  const drifts: Drift[] = [];
  return { value: carry(before, after, inGit, [], drifts) as T, drifts };
}
