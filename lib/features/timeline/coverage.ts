/** When a console was recording, and when none was. */
import { MOST_ENTRIES, type Coverage, type Span } from './record';

/** How often the recorder says that it is still there. */
export const HEARTBEAT_MS = 60_000;
/** A handover between replicas takes no longer, and loses nothing. */
const SEAMLESS_MS = 15_000;

const lengthOf = ({ from, to }: Span): number => Date.parse(to) - Date.parse(from);

export function withSpan(coverage: Coverage | undefined, span: Span, since: string): Coverage {
  const spans = (coverage?.spans ?? []).filter(({ to }) => to > since);
  const last = spans.at(-1);
  const continues = last && lengthOf({ from: last.to, to: span.from }) <= SEAMLESS_MS;
  const next = continues ? spans.with(-1, { from: last.from, to: span.to }) : [...spans, span];
  return { ...coverage, spans: next.slice(-MOST_ENTRIES) };
}

/** The last is still open if the heartbeat has stopped. */
export function gapsIn({ spans }: Coverage, now: number): Span[] {
  const end = new Date(now).toISOString();
  return spans
    .map(({ to }, index) => ({ from: to, to: spans[index + 1]?.from ?? end }))
    .filter((gap) => gap.to !== end || lengthOf(gap) > 2 * HEARTBEAT_MS);
}
