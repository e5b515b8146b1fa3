/** Values of the form's fields with which a kubelet would be of no use, even where it would start. */
import { dequal as equal } from 'dequal';
import { valueAt, withValue, type Fields, type Path } from '@/lib/base/path';
import { parseQuantity } from '@/lib/kube/quantity';
import type { FieldProblem } from '@/lib/base/reading';

import {
  effectiveAt,
  EVICTION_FIELDS,
  KUBELET_FIELDS,
  zeroesThresholds,
  type KubeletField,
  type Platform,
} from './fields';
import { percentIn } from './value-type';
const INT32_MAX = 2 ** 31 - 1;
const HIGH = ['imageGCHighThresholdPercent'];
const IMAGE_EVICTION = ['evictionHard', 'imagefs.available'];
const LEAST: Record<string, number> = { maxPods: 1, podPidsLimit: -1, containerLogMaxFiles: 2 };

function valueProblem({ path, unit }: KubeletField, value: unknown): string | undefined {
  if (unit === 'count' || unit === 'percent') {
    const [least, most] = [LEAST[String(path[0])] ?? 0, unit === 'percent' ? 100 : INT32_MAX];
    const fits = Number.isInteger(value) && Number(value) >= least && Number(value) <= most;
    return fits
      ? undefined
      : `Give a whole number, ${unit === 'percent' ? 'from 0 to 100' : `${least} or more`}.`;
  }
  const percent = unit === 'threshold' || unit === 'inodes' ? percentIn(value) : undefined;
  if (percent !== undefined)
    return percent < 100 ? undefined : 'Give less than 100%, or every pod would be evicted.';
  return typeof value === 'string' && (parseQuantity(value) ?? -1) >= 0
    ? undefined
    : 'Give a quantity as text, such as "500m" or "1Gi".';
}

function crossProblems(
  config: Fields,
  platform: Platform,
  touches: (...paths: Path[]) => Path | undefined,
): FieldProblem[] {
  const value = (path: Path): unknown => effectiveAt(config, path, platform);
  const high = Number(value(HIGH));
  const evictsAt = 100 - (percentIn(value(IMAGE_EVICTION)) ?? 0);
  const pids = value(['podPidsLimit']);
  const checks: [Path | undefined | false, string][] = [
    [
      high > evictsAt && touches(HIGH, IMAGE_EVICTION),
      `Pods would be evicted at ${evictsAt}% of the image disk, before image collection starts at ${high}%. Start it earlier, or lower imagefs.available.`,
    ],
    [pids === 0 && touches(['podPidsLimit']), 'Give 1 or more, or -1 for no limit.'],
  ];
  return checks.flatMap(([path, message]) => (path ? { path, message } : []));
}

/** Only what was edited is judged. */
export function kubeletProblems(before: Fields, after: Fields, platform: Platform): FieldProblem[] {
  const touches = (...paths: Path[]): Path | undefined =>
    paths.find((path) => !equal(valueAt(before, path), valueAt(after, path)));
  const own = KUBELET_FIELDS.flatMap((field) => {
    const value = valueAt(after, field.path);
    const message = value !== undefined && touches(field.path) && valueProblem(field, value);
    return message ? { path: field.path, message } : [];
  });
  return own.length > 0 ? own : crossProblems(after, platform, touches);
}

/** Writes out the defaults of the thresholds that an edit to another would set to zero. */
export function withAllThresholds(before: Fields, after: Fields): Fields {
  if (equal(before.evictionHard, after.evictionHard) || !zeroesThresholds(after)) return after;
  return EVICTION_FIELDS.filter(({ path }) => valueAt(after, path) === undefined).reduce(
    (config, { path, kubeadm }) => withValue(config, path, kubeadm),
    after,
  );
}
