import type { z } from 'zod';
import { describeFinding } from '@/lib/api/wording';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import type { DataState } from '@/lib/kube/data-state';
import { toListing, type ListShape } from '@/lib/kube/listing';
import {
  toHistoryFacts,
  toRevisionRow,
  type HistoryListing,
  type RevisionRow,
} from '@/lib/features/history/history-view';
import type { historyQuerySchema } from '@/lib/features/history/queries';
import type { Session } from '@/server/fleet/session';
import { readGroup } from '@/server/readers/snapshot';
import { readHistory } from '@/server/readers/history';
import { isKubeError } from '@/server/kube/error';

const SHAPE: ListShape<RevisionRow> = {
  search: ({ replacedBy, changes }) => [
    replacedBy,
    ...changes.flatMap(({ label, before, after }) => [label, before, after]),
  ],
  sorts: { number: ({ number }) => number },
};

export async function listHistory(
  session: Session,
  cluster: ClusterRef,
  query: z.infer<typeof historyQuerySchema>,
): Promise<HistoryListing> {
  const { group, snapshot: current } = await readGroup(session, cluster, {
    name: query.group,
    kind: query.kind,
  });

  const unknown = (state: DataState): HistoryListing => ({
    ...toListing(undefined, state, query, SHAPE),
    ...toHistoryFacts(group, current),
  });
  if (group.role === 'pool')
    return unknown({
      status: 'absent',
      reason: 'A MachinePool has no templates to return to, so it has no history.',
    });
  try {
    const { history, snapshot } = await readHistory(session, current, group);
    const rows = history.revisions.map((revision) =>
      toRevisionRow(group, revision, snapshot, describeFinding),
    );
    return {
      ...toListing(rows, { status: 'live' }, query, SHAPE),
      ...toHistoryFacts(group, snapshot, history),
    };
  } catch (error) {
    if (isKubeError(error, 403)) return unknown({ status: 'forbidden', reason: error.message });
    throw error;
  }
}
