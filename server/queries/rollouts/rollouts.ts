import { CLUSTER, conditionsOf, KUBEADM_CONTROL_PLANE, MACHINE_SET } from '@/lib/capi/api';
import { isFrozen } from '@/lib/capi/pause';
import { isLocal, type ClusterRef } from '@/lib/kube/cluster-ref';
import { findCondition } from '@/lib/kube/conditions';
import { toListing, type Listing, type ListQuery, type ListShape } from '@/lib/kube/listing';
import { toRolloutRow, type Freeze, type RolloutRow } from '@/lib/features/rollouts/rollout-row';
import { refOf } from '@/lib/kube/object';
import type { Session } from '@/server/fleet/session';
import { readCluster } from '@/server/readers/management';
import { schemaOf } from '@/server/readers/snapshot';
import { wholeObjects } from '@/server/readers/watches';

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
  // Only its schema tells whether a control plane of another kind can restart.
  const plane = view?.groups.find(
    ({ role, kind }) => role === 'control-plane' && kind !== KUBEADM_CONTROL_PLANE.kind,
  );
  const schema = plane?.object && (await schemaOf(session, refOf(plane.object)));
  const rows = view?.groups.map((group) =>
    toRolloutRow({ group, objects }, view.machines ?? [], group === plane ? schema : undefined),
  );
  return toListing(rows, state, query, SHAPE);
}

/** Every page of a cluster asks, so this reads the Cluster and nothing else. */
export async function readFreeze(session: Session, ref: ClusterRef): Promise<Freeze> {
  const { fleet, caller } = session;
  await readCluster(session, ref);
  const clusters = isLocal(ref)
    ? undefined
    : await fleet.management.store.read(caller, wholeObjects(CLUSTER));
  const cluster = clusters?.get(ref.name, ref.namespace);
  if (!cluster) return { frozen: null, since: null };
  const frozen = isFrozen(cluster);
  const paused = findCondition(conditionsOf(cluster), 'Paused');
  return { frozen, since: (frozen && paused?.status === 'True' && paused.since) || null };
}
