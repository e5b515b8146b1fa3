/** What the management cluster's store knows, arranged by cluster. It reaches no workload cluster. */
import { compact, uniqBy } from 'es-toolkit';
import {
  CLUSTER,
  CLUSTER_CLASS,
  controlPlaneRefOf,
  KUBEADM_CONFIG_TEMPLATE,
  MACHINE_DEPLOYMENT,
  MACHINE_HEALTH_CHECK,
  MACHINE_POOL,
} from '@/lib/capi/api';
import { findGroup, groupsOf, infrastructureRefOf, type Group, type GroupId } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import { clusterKey, isLocal, type ClusterRef } from '@/lib/kube/cluster-ref';
import { keeper, oncePer } from '@/lib/base/collections';
import { hasData, worstState, type DataState } from '@/lib/kube/data-state';
import type { GroupKind, KubeObject } from '@/lib/kube/object';
import { RequestError } from '@/lib/kube/listing';
import type { Session } from '@/server/fleet/session';
import { KubeError } from '@/server/kube/error';
import type { Collection } from '@/server/store/store';
import { MACHINES, wholeObjects } from './watches';

export interface ClusterView {
  ref: ClusterRef;
  cluster: KubeObject;
  groups: Group[];
  /** Those of its namespace, and every ClusterClass. */
  objects: KubeObject[];
  /** `undefined` while Machines cannot be listed. */
  machines?: Machine[];
}

export interface Management {
  clusters: ClusterView[];
  /** Whether the clusters and their groups could be listed at all. */
  known: boolean;
  state: DataState;
}

/** Extras, without which a group still shows. */
const DETAILS = [CLUSTER_CLASS, MACHINE_POOL, MACHINE_HEALTH_CHECK, KUBEADM_CONFIG_TEMPLATE];

type Objects = Collection<KubeObject, 'namespace'>;

const keptOwners = keeper<KubeObject>();
const keptObjects = keeper<KubeObject>();

/** Nearly every request asks for this. The Cluster comes first. */
const arrangementOf = oncePer(([cluster, ...owners]: KubeObject[]) => {
  const groups = cluster ? groupsOf(cluster, owners) : [];
  const refs = groups.flatMap((group) => infrastructureRefOf(group) ?? []);
  return {
    groups,
    templateKinds: [...new Map(refs.map((ref) => [`${ref.group}/${ref.kind}`, ref])).values()],
  };
});

export async function readManagement({ fleet, caller }: Session, only?: ClusterRef): Promise<Management> {
  const { store } = fleet.management;
  const read = (kinds: (GroupKind | undefined)[]): Promise<Objects[]> => {
    const watches = new Map(
      kinds.flatMap((kind) => (kind ? wholeObjects(kind) : [])).map((watch) => [watch.id, watch]),
    );
    return Promise.all([...watches.values()].map((watch) => store.read(caller, watch)));
  };
  const [clusterList, deployments, machines, details] = await Promise.all([
    store.read(caller, wholeObjects(CLUSTER)),
    store.read(caller, wholeObjects(MACHINE_DEPLOYMENT)),
    store.read(caller, MACHINES),
    read(DETAILS),
  ]);
  const clusters = only ? [clusterList.get(only.name, only.namespace) ?? []].flat() : clusterList.all();
  const controlPlanes = await read(clusters.map(controlPlaneRefOf));
  const [classes, ...others] = details;
  const allClasses = classes?.all() ?? [];
  const around = (cluster: KubeObject, collections: Objects[]): KubeObject[] =>
    ([] as KubeObject[]).concat(
      ...collections.map((each) => each.by('namespace', cluster.metadata.namespace ?? '')),
    );
  const grouped = clusters.map((cluster) => {
    const owners = keptOwners(cluster, [
      cluster,
      ...allClasses,
      ...around(cluster, [deployments, ...others, ...controlPlanes]),
    ]);
    return { cluster, owners, ...arrangementOf(owners) };
  });
  const templates = await read(grouped.flatMap(({ templateKinds }) => templateKinds));

  const served = controlPlanes.map(({ state }) => state).filter(({ status }) => status !== 'absent');
  return {
    clusters: grouped.map(({ cluster, owners, groups }) => {
      const ref = { namespace: cluster.metadata.namespace ?? '', name: cluster.metadata.name };
      const own = hasData(machines.state) ? machines.by('cluster', clusterKey(ref)) : undefined;
      return {
        ref,
        cluster,
        groups,
        objects: keptObjects(cluster, [...owners, ...around(cluster, templates)]),
        machines: own,
      };
    }),
    known: hasData(clusterList.state) && hasData(deployments.state),
    state: worstState(clusterList.state, deployments.state, machines.state, ...served),
  };
}

/** For a plan, which must not be made from half a list. */
export async function awaitManagement(session: Session): Promise<ClusterView[]> {
  const patience = { patienceMs: 60_000 };
  const { store } = session.fleet.management;
  const awaitKinds = (kinds: (GroupKind | undefined)[]): Promise<unknown> =>
    Promise.all(
      uniqBy(compact(kinds), ({ group, kind }) => `${group}/${kind}`).map((kind) =>
        store.read(session.caller, wholeObjects(kind), patience),
      ),
    );
  await Promise.all([
    awaitKinds([CLUSTER, MACHINE_DEPLOYMENT, ...DETAILS]),
    store.read(session.caller, MACHINES, patience),
  ]);
  // Each read tells which kinds the next one needs.
  await awaitKinds((await readManagement(session)).clusters.map(({ cluster }) => controlPlaneRefOf(cluster)));
  await awaitKinds(
    (await readManagement(session)).clusters.flatMap(({ groups }) => groups.map(infrastructureRefOf)),
  );
  const { clusters, known, state } = await readManagement(session);
  if (known && state.status !== 'stale' && state.status !== 'loading') return clusters;
  throw new KubeError('reason' in state ? state.reason : 'The clusters are still being listed. Try again.');
}

const NO_CLUSTER_OBJECT: DataState = {
  status: 'absent',
  reason: 'No Cluster object describes this cluster, so it has no groups.',
};

/** One cluster. `view` is missing while it cannot be listed, and for `-/local`. */
export async function readCluster(
  session: Session,
  ref: ClusterRef,
): Promise<{ view?: ClusterView; state: DataState }> {
  if (isLocal(ref)) return { state: NO_CLUSTER_OBJECT };
  const { clusters, known, state } = await readManagement(session, ref);
  if (clusters.length === 0 && (known || state.status === 'absent')) {
    throw new RequestError(
      `There is no Cluster ${clusterKey(ref)}.${state.status === 'partial' ? ` ${state.reason}` : ''}`,
      404,
    );
  }
  return { view: known ? clusters[0] : undefined, state };
}

/** One group from the watches. It is missing while the groups cannot be listed. */
export async function readWatchedGroup(
  session: Session,
  ref: ClusterRef,
  id: GroupId,
): Promise<{ group?: Group; view?: ClusterView; state: DataState }> {
  const { view, state } = await readCluster(session, ref);
  const group = view && findGroup(view.groups, id);
  if (!group && (view ?? isLocal(ref)))
    throw new RequestError(`There is no group ${id.name} in ${clusterKey(ref)}.`, 404);
  return { group, view, state };
}
