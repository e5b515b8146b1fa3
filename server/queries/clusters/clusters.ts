import type { z } from 'zod';
import type { clusterQuerySchema } from '@/lib/features/clusters/queries';
import { selects } from '@/lib/kube/selector';
import { clusterKey } from '@/lib/kube/cluster-ref';
import { toListing, type Listing, type ListShape } from '@/lib/kube/listing';
import { compareNames } from '@/lib/base/text';
import { toClusterRow, type ClusterRow } from '@/lib/features/clusters/cluster-row';
import type { Session } from '@/server/fleet/session';
import { readManagement } from '@/server/readers/management';
import { readStalls } from '@/server/readers/stalls';

const SHAPE: ListShape<ClusterRow> = {
  search: (row) => [clusterKey(row), row.provider, row.version],
  sorts: {
    name: ({ name }) => name,
    status: ({ trouble, activity }) => (trouble.length > 0 ? 0 : activity.length > 0 ? 1 : 2),
    namespace: ({ namespace }) => namespace,
    provider: ({ provider }) => provider,
    version: ({ version }) => version,
    createdAt: ({ createdAt }) => createdAt,
  },
};

export async function listClusters(
  session: Session,
  query: z.infer<typeof clusterQuerySchema>,
): Promise<Listing<ClusterRow>> {
  const { clusters, known, state } = await readManagement(session);
  const chosen = clusters.filter(({ cluster }) =>
    selects(query.selector ?? [], cluster.metadata.labels ?? {}),
  );
  const rows = await Promise.all(
    chosen.map(async (view) =>
      toClusterRow(
        view.cluster,
        view.groups,
        view.objects,
        view.machines,
        Date.now(),
        await readStalls(session, view),
      ),
    ),
  );
  rows.sort((a, b) => compareNames(clusterKey(a), clusterKey(b)));
  return toListing(known ? rows : undefined, state, query, SHAPE);
}
