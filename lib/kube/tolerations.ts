import { listAt, numberAt, stringAt } from '@/lib/base/path';
import type { Taint } from './taints';

export interface Toleration {
  key?: string;
  operator?: string;
  value?: string;
  effect?: string;
  tolerationSeconds?: number;
}

export function tolerationsOf(podSpec: unknown): Toleration[] {
  return listAt(podSpec, ['tolerations']).map((entry) => {
    const toleration: Toleration = {};
    for (const field of ['key', 'operator', 'value', 'effect'] as const) {
      const text = stringAt(entry, [field]);
      if (text) toleration[field] = text;
    }
    const tolerationSeconds = numberAt(entry, ['tolerationSeconds']);
    return tolerationSeconds === undefined ? toleration : { ...toleration, tolerationSeconds };
  });
}

const WHOLE_NUMBER = /^(0|-?[1-9]\d*)$/;

export function tolerates(
  { key, operator = 'Equal', value = '', effect }: Toleration,
  taint: Taint,
): boolean {
  if ((effect && effect !== taint.effect) || (key && key !== taint.key)) return false;
  const actual = taint.value ?? '';
  if (operator === 'Exists') return true;
  if (operator === 'Equal') return value === actual;
  if (!WHOLE_NUMBER.test(value) || !WHOLE_NUMBER.test(actual)) return false;
  return operator === 'Gt'
    ? BigInt(actual) > BigInt(value)
    : operator === 'Lt' && BigInt(actual) < BigInt(value);
}

/** The taints that keep a pod with these tolerations off a node. `PreferNoSchedule` only ranks. */
export function untoleratedTaints(
  taints: readonly Taint[],
  tolerations: readonly Toleration[] = [],
): Taint[] {
  return taints.filter(
    (taint) => taint.effect !== 'PreferNoSchedule' && !tolerations.some((each) => tolerates(each, taint)),
  );
}

/**
 * How long a running pod outlives the `NoExecute` taints among these: 0 when it is deleted at once, and
 * `Infinity` when it stays. For each taint only the first toleration that matches counts.
 */
export function secondsUntilDeleted(
  taints: readonly Taint[],
  tolerations: readonly Toleration[] = [],
): number {
  const waits = taints
    .filter(({ effect }) => effect === 'NoExecute')
    .map((taint) => {
      const match = tolerations.find((each) => tolerates(each, taint));
      return match ? Math.max(match.tolerationSeconds ?? Infinity, 0) : 0;
    });
  return Math.min(...waits);
}
