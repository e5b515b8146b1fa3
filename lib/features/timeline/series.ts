/** A timeline's samples as the points of a chart, and the same in words. */
import { minBy, sortBy } from 'es-toolkit';
import { formatAge } from '@/lib/kube/duration';
import type { Sample, Span } from './record';

/** Its counts hold until the next point. They are null where nothing was recorded. */
export interface Point {
  at: number;
  ready: number | null;
  desired: number | null;
}

export function pointsOf(samples: Sample[], gaps: Span[], from: number, to: number): Point[] {
  const moments = [
    from,
    to,
    ...[...samples.map(({ at }) => at), ...gaps.flatMap((gap) => [gap.from, gap.to])].map(Date.parse),
  ];
  const within = [...new Set(moments)].filter((at) => at >= from && at <= to);
  const points = within.map((at) => {
    const isGap = gaps.some((gap) => Date.parse(gap.from) <= at && at < Date.parse(gap.to));
    const sample = isGap ? undefined : samples.findLast((each) => Date.parse(each.at) <= at);
    return { at, ready: sample?.ready ?? null, desired: sample?.desired ?? null };
  });
  // A line ends at its last point, so the counts are carried up to the edge of a gap.
  return sortBy(points, ['at']).flatMap((point, index, all) => {
    const before = all[index - 1];
    return point.ready === null && before && before.ready !== null
      ? [{ ...before, at: point.at - 1 }, point]
      : point;
  });
}

export function describePoints(points: Point[], changes: number): string {
  const lasting = (holds: (point: Point) => boolean): number =>
    points.reduce(
      (sum, point, index) => sum + (holds(point) ? (points[index + 1]?.at ?? point.at) - point.at : 0),
      0,
    );
  const short = lasting(({ ready, desired }) => ready !== null && ready < (desired ?? 0));
  const unknown = lasting(({ ready }) => ready === null);
  const fewest = minBy(
    points.filter(({ ready }) => ready !== null),
    ({ ready, desired }) => (ready ?? 0) - (desired ?? 0),
  );
  return [
    `The chart shows the last ${formatAge(lasting(() => true))}.`,
    fewest &&
      (short > 0
        ? `Nodes were missing for ${formatAge(short)}, and at worst ${fewest.ready} of ${fewest.desired} were Ready.`
        : 'All requested nodes were Ready.'),
    changes === 1 && 'The group was changed once, at the dotted line.',
    changes > 1 && `The group was changed ${changes} times, at the dotted lines.`,
    unknown > 0 && `Nothing was recorded for ${formatAge(unknown)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
