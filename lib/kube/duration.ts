import { cleanInput } from '@/lib/base/text';

const SECONDS_PER_UNIT: [RegExp, number][] = [
  [/^ms$/, 0.001],
  [/^(s|secs?|seconds?)$/, 1],
  [/^(m|mins?|minutes?)$/, 60],
  [/^(h|hrs?|hours?)$/, 3600],
  [/^(d|days?)$/, 86_400],
];

/** Seconds in `90`, `90s`, `5 min` or `1h30m`, Go's spelling included; `undefined` for anything else. */
export function parseDuration(text: string): number | undefined {
  const input = cleanInput(text).toLowerCase();
  if (/^\d+$/.test(input)) return Number(input);
  if (!/^(\d+(\.\d+)?\s*[a-z]+\s*)+$/.test(input)) return undefined;
  let seconds = 0;
  for (const [, amount, unit = ''] of input.matchAll(/([\d.]+)\s*([a-z]+)/g)) {
    const factor = SECONDS_PER_UNIT.find(([pattern]) => pattern.test(unit))?.[1];
    if (factor === undefined) return undefined;
    seconds += Number(amount) * factor;
  }
  return Math.round(seconds * 1000) / 1000;
}

function split(total: number): [hours: number, minutes: number, seconds: number] {
  return [Math.floor(total / 3600), Math.floor((total % 3600) / 60), total % 60];
}

/** The shortest spelling: `1h30m`. */
export function formatDuration(total: number): string {
  const [hours, minutes, seconds] = split(total);
  return (
    [hours && `${hours}h`, minutes && `${minutes}m`, seconds && `${seconds}s`].filter(Boolean).join('') ||
    '0s'
  );
}

/** As Go writes it, `1h30m0s`, so that a controller's next write does not look like a change. */
export function formatGoDuration(total: number): string {
  const [hours, minutes, seconds] = split(total);
  if (hours > 0) return `${hours}h${minutes}m${seconds}s`;
  return minutes > 0 ? `${minutes}m${seconds}s` : `${seconds}s`;
}

/** A rough length of time for reading at a glance: "14 min". */
export function formatAge(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 2 * 3600) return `${Math.floor(seconds / 60)} min`;
  if (seconds < 2 * 86_400) return `${Math.floor(seconds / 3600)} h`;
  return `${Math.floor(seconds / 86_400)} days`;
}
