import type { z } from 'zod';
import type { clusterQuerySchema } from '@/lib/features/clusters/queries';
import { selects } from '@/lib/kube/selector';
import { clusterKey } from '@/lib/kube/cluster-ref';
import { toListing, type Listing, type ListShape } from '@/lib/kube/listing';
import { compareNames } from '@/lib/base/text';
import { toClusterRow, type ClusterRow } from '@/lib/features/clusters/cluster-row';
import type { Session } from '@/server/fleet/session';
import { readManagement } from '@/server/readers/management';

const SHAPE: ListShape<ClusterRow> = {
  search: (row) => [clusterKey(row), row.provider, row.version],
  sorts: {
    name: ({ name }) => name,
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
  const rows = clusters
    .filter(({ cluster }) => selects(query.selector ?? [], cluster.metadata.labels ?? {}))
    .map(({ cluster, groups, objects, machines }) =>
      toClusterRow(cluster, groups, objects, machines, Date.now()),
    )
    .sort((a, b) => compareNames(clusterKey(a), clusterKey(b)));
  return toListing(known ? rows : undefined, state, query, SHAPE);
}
