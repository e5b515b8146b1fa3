import type { z } from 'zod';
import { compareNames } from '@/lib/base/text';
import { toFleetGroupRow, toManagedGroupRow, type FleetGroupRow } from '@/lib/features/groups/fleet-row';
import type { fleetGroupQuerySchema } from '@/lib/features/groups/queries';
import { clusterKey } from '@/lib/kube/cluster-ref';
import { toListing, type Listing, type ListShape } from '@/lib/kube/listing';
import { selects } from '@/lib/kube/selector';
import type { Session } from '@/server/fleet/session';
import { readManagement } from '@/server/readers/management';

const SHAPE: ListShape<FleetGroupRow> = {
  search: ({ cluster, name, version, image }) => [cluster, name, version, image],
  sorts: {
    cluster: ({ cluster }) => cluster,
    name: ({ name }) => name,
    version: ({ version }) => version,
    image: ({ image }) => image,
    ready: ({ ready }) => ready,
    desired: ({ desired }) => desired,
    certificatesExpireAt: ({ certificatesExpireAt }) => certificatesExpireAt,
  },
};

/** The groups of every cluster. It reaches no workload cluster. */
export async function listFleetGroups(
  session: Session,
  query: z.infer<typeof fleetGroupQuerySchema>,
): Promise<Listing<FleetGroupRow>> {
  const { clusters, known, state } = await readManagement(session);
  const rows = clusters
    .filter(({ cluster }) => selects(query.selector ?? [], cluster.metadata.labels ?? {}))
    .sort((a, b) => compareNames(clusterKey(a.ref), clusterKey(b.ref)))
    .flatMap(({ ref, groups, objects, machines }) =>
      groups.map((group) =>
        toFleetGroupRow(clusterKey(ref), toManagedGroupRow({ group, objects }, machines, Date.now())),
      ),
    );
  return toListing(known ? rows : undefined, state, query, SHAPE);
}
