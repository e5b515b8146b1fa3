import type { z } from 'zod';
import type { historyQuerySchema } from '@/lib/features/history/queries';
import { gapsIn } from '@/lib/features/timeline/coverage';
import { COVERAGE, TIMELINE } from '@/lib/features/timeline/record';
import type { TimelineListing, TimelineRow } from '@/lib/features/timeline/view';
import { describeEntry, describeGap } from '@/lib/features/timeline/wording';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import type { DataState } from '@/lib/kube/data-state';
import { toListing, type ListShape } from '@/lib/kube/listing';
import type { Session } from '@/server/fleet/session';
import { isKubeError } from '@/server/kube/error';
import { readWatchedGroup } from '@/server/readers/management';
import { consoleClient } from '@/server/readers/operations';
import { COVERAGE_NAME, timelineName, timelineRef, unpack } from '@/server/readers/timeline';

const SHAPE: ListShape<TimelineRow> = {
  search: ({ message, kind }) => [message, kind],
  sorts: { at: ({ at }) => Date.parse(at), kind: ({ kind }) => kind },
};

const NOT_RECORDED: DataState = {
  status: 'absent',
  reason:
    'No timeline is recorded for this group. Start Nodedeck with --timeline to record one in the management cluster.',
};

/** The newest first. Whoever may see the group and its machines may see their past. */
export async function listTimeline(
  session: Session,
  cluster: ClusterRef,
  query: z.infer<typeof historyQuerySchema>,
): Promise<TimelineListing> {
  const without = (state: DataState): TimelineListing => ({
    ...toListing(undefined, state, query, SHAPE),
    samples: [],
    gaps: [],
    changedAt: [],
  });
  const { group, view, state } = await readWatchedGroup(session, cluster, {
    name: query.group,
    kind: query.kind,
  });
  if (!group || !view?.machines) return without(state);
  try {
    const [record, covered] = await Promise.all(
      [timelineName(cluster, group), COVERAGE_NAME].map((name) =>
        consoleClient(session).get(timelineRef(session, name)),
      ),
    );
    const timeline = unpack(TIMELINE, record);
    if (!timeline) return without(session.settings.timeline ? { status: 'loading' } : NOT_RECORDED);
    const { entries, samples } = timeline;
    const gaps = gapsIn(unpack(COVERAGE, covered) ?? { spans: [] }, Date.now()).filter(
      ({ to }) => to > (samples[0]?.at ?? ''),
    );
    const rows: TimelineRow[] = [
      ...entries.map((entry) => ({ ...entry, message: describeEntry(entry) })),
      ...gaps.map((gap) => ({ kind: 'gap' as const, at: gap.from, message: describeGap(gap) })),
    ];
    return {
      ...toListing(rows.reverse(), { status: 'live' }, { sort: '-at', ...query }, SHAPE),
      samples,
      gaps,
      changedAt: entries.filter(({ kind }) => kind === 'changed').map(({ at }) => at),
    };
  } catch (error) {
    if (isKubeError(error, 403)) return without({ status: 'forbidden', reason: error.message });
    throw error;
  }
}
