import type { IntOrPercent } from '@/sandbox/api/types';

export const isIntOrPercent = (value: IntOrPercent): boolean =>
  typeof value === 'number' || /^-?\d+%$/.test(value);

export function countOf(value: IntOrPercent, total: number, round: (count: number) => number): number {
  return typeof value === 'number' ? value : round((parseInt(value) * total) / 100);
}

const SECONDS_IN: Record<string, number> = { h: 3600, m: 60, s: 1, ms: 1e-3, us: 1e-6, µs: 1e-6, ns: 1e-9 };
const DURATION_PART = /(\d+\.?\d*|\.\d+)(ns|us|µs|ms|s|m|h)/g;

/** Whole seconds in a Go duration, or NaN when it is not one. */
export function parseDuration(text: string): number {
  if (text === '0') return 0;
  if (text === '' || text.replace(DURATION_PART, '') !== '') return NaN;
  const parts = [...text.matchAll(DURATION_PART)];
  return Math.trunc(
    parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (SECONDS_IN[unit] ?? 0), 0),
  );
}

export function formatDuration(seconds: number): string {
  const hours = seconds >= 3600 ? `${Math.floor(seconds / 3600)}h` : '';
  const minutes = seconds >= 60 ? `${Math.floor(seconds / 60) % 60}m` : '';
  return `${hours}${minutes}${seconds % 60}s`;
}
