import { CLUSTER, conditionsOf, MACHINE_SET } from '@/lib/capi/api';
import { isFrozen } from '@/lib/capi/pause';
import { isLocal, type ClusterRef } from '@/lib/cluster-ref';
import { findCondition } from '@/lib/kube/conditions';
import { toListing, type Listing, type ListQuery, type ListShape } from '@/lib/listing';
import { toRolloutRow, type Freeze, type RolloutRow } from '@/lib/views/rollout-row';
import type { Session } from '@/server/auth/session';
import { readCluster } from './management';
import { wholeObjects } from './watches';

const SHAPE: ListShape<RolloutRow> = { search: ({ name }) => [name], sorts: { name: ({ name }) => name } };

export async function listRollouts(
  session: Session,
  cluster: ClusterRef,
  query: ListQuery,
): Promise<Listing<RolloutRow>> {
  const { view, state } = await readCluster(session, cluster);
  const sets = view && (await session.fleet.management.store.read(session.caller, wholeObjects(MACHINE_SET)));
  const objects = [
    ...(view?.objects ?? []),
    ...(sets?.all() ?? []).filter((set) => set.metadata.namespace === cluster.namespace),
  ];
  const rows = view?.groups.map((group) => toRolloutRow({ group, objects }, view.machines ?? []));
  return toListing(rows, state, query, SHAPE);
}

/** Every page of a cluster asks, so this reads the Cluster and nothing else. */
export async function readFreeze({ fleet, caller }: Session, ref: ClusterRef): Promise<Freeze> {
  const clusters = isLocal(ref)
    ? undefined
    : await fleet.management.store.read(caller, wholeObjects(CLUSTER));
  const cluster = clusters?.get(ref.name, ref.namespace);
  if (!cluster) return { frozen: null, since: null };
  const frozen = isFrozen(cluster);
  const paused = findCondition(conditionsOf(cluster), 'Paused');
  return { frozen, since: (frozen && paused?.status === 'True' && paused.since) || null };
}
