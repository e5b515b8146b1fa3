/** A weekly window as people type it, and as it is stored. */
import { attempt } from 'es-toolkit';
import { z } from 'zod';
import { nameList, unquoted } from '@/lib/base/text';

export const DAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'] as const;
type Day = (typeof DAYS)[number];

export const WINDOW_EXAMPLE = 'Sat,Sun 22:00-04:00 Europe/Berlin';

function canonicalZone(timeZone: string): string | null {
  return attempt(() => new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone)[1];
}

const time = z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'A time must be between 00:00 and 23:59.');

export const windowSchema = z.object({
  /** On which it opens. It closes on the next day if `until` is not after `from`. */
  days: z.array(z.enum(DAYS, 'A day must be one of Mon, Tue, Wed, Thu, Fri, Sat and Sun.')).min(1),
  from: time,
  until: time,
  timeZone: z
    .string()
    .refine(canonicalZone, 'The time zone is not known. Use a name such as Europe/Berlin or UTC.'),
});

export type Window = z.infer<typeof windowSchema>;

function daysIn(part: string): (Day | undefined)[] {
  if (part === 'daily') return [...DAYS];
  const [first = -1, last = first] = part
    .split('-')
    .map((word) => (word.length < 2 ? -1 : DAYS.findIndex((day) => day.toLowerCase().startsWith(word))));
  if (first < 0 || last < 0) return [undefined];
  return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, index) => DAYS[(first + index) % 7]);
}

const WINDOW = /^([a-z, -]+?),? (\d{1,2}:\d\d)-(\d{1,2}:\d\d),? (\S+)$/i;

export const windowTextSchema = z
  .string()
  .max(200, 'A window can have 200 characters at most.')
  .transform((text, context): unknown => {
    const tidy = unquoted(text)
      .replace(/\s+/g, ' ')
      .replace(/ ?\p{Pd} ?/gu, '-');
    const [, days, from = '', until = '', zone = ''] = WINDOW.exec(tidy) ?? [];
    if (!days) context.addIssue(`Give days, hours and a time zone, such as ${WINDOW_EXAMPLE}.`);
    return {
      days: [...new Set(days?.toLowerCase().split(/[, ]+/).flatMap(daysIn))],
      from: from.padStart(5, '0'),
      until: until.padStart(5, '0').replace('24:00', '00:00'),
      timeZone: canonicalZone(zone) ?? zone,
    };
  })
  .pipe(windowSchema);

export function describeWindow({ days, from, until, timeZone }: Window): string {
  const named = days.length === DAYS.length ? 'every day' : `on ${nameList(days, DAYS.length)}`;
  return `${named} from ${from} to ${until} (${timeZone})`;
}
