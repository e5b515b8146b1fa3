/** The groups and nodes of all clusters. Nodes are known by their Machines, so that no workload cluster is asked. */
import type { z } from 'zod';
import { clusterKey } from '@/lib/kube/cluster-ref';
import { toListing, type Listing } from '@/lib/kube/listing';
import { nameOf } from '@/lib/capi/node-roster';
import type { Place } from '@/lib/features/clusters/place';
import type { placeQuerySchema } from '@/lib/features/clusters/queries';
import type { Session } from '@/server/fleet/session';
import { readManagement } from '@/server/readers/management';

export async function listPlaces(
  session: Session,
  { except, ...query }: z.infer<typeof placeQuerySchema>,
): Promise<Listing<Place>> {
  const { clusters, known, state } = await readManagement(session);
  const others = clusters.filter(({ ref }) => clusterKey(ref) !== except);
  const places = [
    ...others.flatMap(({ ref: cluster, groups }) =>
      groups.map(({ name }): Place => ({ kind: 'Group', name, cluster })),
    ),
    ...others.flatMap(({ ref: cluster, machines = [] }) =>
      machines.map((machine): Place => ({ kind: 'Node', name: nameOf({ machine }), cluster })),
    ),
  ];
  return toListing(known ? places : undefined, state, query, {
    search: ({ name }) => [name],
    sorts: { name: ({ name }) => name },
  });
}
