import type { ProposalRow } from '@/lib/features/git/view';
import { clusterKey, type ClusterRef } from '@/lib/kube/cluster-ref';
import { toListing, type Listing, type ListQuery, type ListShape } from '@/lib/kube/listing';
import { explain } from '@/server/fleet/failure';
import type { Session } from '@/server/fleet/session';
import { listProposals, stateOf, urlOf } from '@/server/readers/git/proposals';
import { isAllowed } from '@/server/readers/rights';

const SHAPE: ListShape<ProposalRow> = {
  search: ({ title, by, groups }) => [title, by, ...groups],
  sorts: { at: ({ at }) => at, state: ({ state }) => state },
  order: (a, b) => b.at.localeCompare(a.at),
};

/** People see the proposals whose objects they may read. */
export async function listClusterProposals(
  session: Session,
  cluster: ClusterRef,
  query: ListQuery,
): Promise<Listing<ProposalRow>> {
  const records = session.settings.repositories.length > 0 ? await listProposals(session) : [];
  const rows = await Promise.all(
    records
      .filter((record) => clusterKey(record.cluster) === clusterKey(cluster))
      .map(async (record): Promise<ProposalRow[]> => {
        const { title, groups, by, at, number, outcomes } = record;
        const checked = session.caller.kind === 'user' ? outcomes : [];
        if (
          (
            await Promise.all(checked.map(({ on, object }) => isAllowed(session, cluster, on, 'get', object)))
          ).includes(false)
        )
          return [];
        const standing = await stateOf(session, record).then(
          (state) => ({ state, reason: null }),
          (error: unknown) => ({ state: 'unknown' as const, reason: explain(error).message }),
        );
        return [{ title, groups, by, at, number, url: urlOf(session, record), ...standing }];
      }),
  );
  return toListing(rows.flat(), { status: 'live' }, query, SHAPE);
}
