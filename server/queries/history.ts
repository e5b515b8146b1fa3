import { z } from 'zod';
import type { ClusterRef } from '@/lib/cluster-ref';
import type { DataState } from '@/lib/kube/data-state';
import { listQuerySchema, toListing, type ListShape } from '@/lib/listing';
import { toHistoryFacts, toRevisionRow, type HistoryListing, type RevisionRow } from '@/lib/views/history';
import type { Session } from '@/server/auth/session';
import { readGroup } from '@/server/changes/snapshot';
import { readHistory } from '@/server/history/read';
import { isKubeError } from '@/server/kube/error';

export const historyQuerySchema = listQuerySchema.extend({ group: z.string(), kind: z.string().optional() });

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
    const rows = history.revisions.map((revision) => toRevisionRow(group, revision, snapshot));
    return {
      ...toListing(rows, { status: 'live' }, query, SHAPE),
      ...toHistoryFacts(group, snapshot, history),
    };
  } catch (error) {
    if (isKubeError(error, 403)) return unknown({ status: 'forbidden', reason: error.message });
    throw error;
  }
}
