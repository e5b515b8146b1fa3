/** Checks of a single number or word. A value that is not set passes them all. */
import type { IntOrPercent } from '@/lib/kube/int-or-percent';
import { broken, type SettingProblem } from './problem';

const INT32_MAX = 2 ** 31 - 1;

export function checkWhole(value: number | null, least = 0): SettingProblem | undefined {
  if (value === null) return undefined;
  if (!Number.isInteger(value) || value < least) return broken('invalid/not-whole', { least });
  return value > INT32_MAX ? broken('invalid/too-large', {}) : undefined;
}

export function checkSeconds(value: number | null, least = 0): SettingProblem | undefined {
  return checkWhole(value, least) && broken('invalid/not-seconds', { least, most: INT32_MAX });
}

export function checkCountOrShare(value: IntOrPercent | null, mostPercent = 100): SettingProblem | undefined {
  if (typeof value !== 'string') return checkWhole(value);
  const isShare = /^\d+%$/.test(value) && Number.parseInt(value, 10) <= mostPercent;
  return isShare ? undefined : broken('invalid/not-count-or-share', { mostPercent });
}

export function checkOption(value: string | null, options: readonly string[]): SettingProblem | undefined {
  return value === null || options.includes(value) ? undefined : broken('invalid/not-an-option', { options });
}
