/** The groups and nodes of all clusters. Nodes are known by their Machines, so that no workload cluster is asked. */
import { z } from 'zod';
import { clusterKey } from '@/lib/cluster-ref';
import { listQuerySchema, toListing, type Listing } from '@/lib/listing';
import { nameOf } from '@/lib/views/node-roster';
import type { Place } from '@/lib/views/place';
import type { Session } from '@/server/auth/session';
import { readManagement } from './management';

export const placeQuerySchema = listQuerySchema.extend({
  /** A cluster to leave out, as NAMESPACE/NAME. */
  except: z.string().optional(),
});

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
