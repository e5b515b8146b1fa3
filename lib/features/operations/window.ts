/** The weekly hours in which steps may start. */
import { Temporal } from 'temporal-polyfill';
import { DAYS, type Window } from './window-text';

interface Opening {
  opensAt: number;
  closesAt: number;
}

/**
 * The opening that holds at `now`, or else the next. A time that daylight saving skips counts as that much later, and
 * one that it repeats counts at its first occurrence.
 */
export function openingAt({ days, from, until, timeZone }: Window, now: number): Opening {
  const today = Temporal.Instant.fromEpochMilliseconds(now).toZonedDateTimeISO(timeZone).toPlainDate();
  const at = (date: Temporal.PlainDate, plainTime: string): number =>
    date.toZonedDateTime({ timeZone, plainTime }).epochMilliseconds;
  for (let date = today.subtract({ days: 1 }); ; date = date.add({ days: 1 })) {
    if (!days.some((day) => day === DAYS[date.dayOfWeek - 1])) continue;
    const [opensAt, closesAt] = [at(date, from), at(until > from ? date : date.add({ days: 1 }), until)];
    if (closesAt > now && closesAt > opensAt) return { opensAt, closesAt };
  }
}

/** When a closed window opens. Nothing while steps may start. */
export function closedUntil(window: Window | undefined, now: number): number | undefined {
  const opensAt = window && openingAt(window, now).opensAt;
  return opensAt && opensAt > now ? opensAt : undefined;
}
