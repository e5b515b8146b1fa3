/** The fresh reads around a ClusterClass: its templates, and the clusters that use it. */
import { uniq, uniqWith } from 'es-toolkit';
import { classRefOf, CLUSTER, CLUSTER_CLASS, isKind, isTopologyOwned } from '@/lib/capi/api';
import { isClusterApi } from '@/lib/capi/ownership';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { toReferrer, usersOf } from '@/lib/capi/template-use';
import { classSourcesOf } from '@/lib/capi/topology/class-templates';
import { writtenObjects } from '@/lib/foresight/machines/situation';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { refOf, sameObject, type KubeObject, type ObjectRef } from '@/lib/kube/object';
import { targetOf, type Write } from '@/lib/plan/write';
import type { Session } from '@/server/fleet/session';
import { isKubeError, noneIfForbidden } from '@/server/kube/error';
import { withObjects } from './snapshot';

function mayBeOfClass(object: KubeObject): boolean {
  return isClusterApi(refOf(object)) && object.kind.endsWith('Template') && !isTopologyOwned(object);
}

/** Adds the cluster's class and its templates, both as they are and as the writes leave them. */
export async function withClassSources(
  session: Session,
  snapshot: ClusterSnapshot,
  writes: Write[],
): Promise<ClusterSnapshot> {
  const reachesTopology = (object: KubeObject): boolean =>
    isKind(object, CLUSTER) || isKind(object, CLUSTER_CLASS) || mayBeOfClass(object);
  if (!writes.map(targetOf).some(reachesTopology)) return snapshot;
  const sourcesOf = ({ ref, objects }: ClusterSnapshot): ObjectRef[] =>
    [objects, writtenObjects(objects, writes)].flatMap((side) => classSourcesOf(groupsIn(ref, side), side));
  // The templates of a class that the cluster moves to are known only once that class has been read.
  const withClasses = await withObjects(
    session,
    snapshot,
    sourcesOf(snapshot).filter(({ kind }) => kind === CLUSTER_CLASS.kind),
  );
  return withObjects(session, withClasses, sourcesOf(withClasses));
}

export async function listClustersIn(
  { fleet, caller }: Session,
  namespaces: string[],
): Promise<KubeObject[]> {
  const client = fleet.management.api.as(caller);
  return (await Promise.all(uniq(namespaces).map((namespace) => client.list(CLUSTER, { namespace })))).flat();
}

interface ClusterList {
  clusters: KubeObject[];
  /** Missing when every namespace was listed. */
  onlyIn?: string[];
}

/** A class can be used from any namespace. Someone who may not list them all gets the clusters in `namespaces`. */
export async function listClustersEverywhere(session: Session, namespaces: string[]): Promise<ClusterList> {
  const { fleet, caller, settings } = session;
  const onlyIn = settings.namespace ? [settings.namespace] : uniq(namespaces);
  try {
    if (!settings.namespace) return { clusters: await fleet.management.api.as(caller).list(CLUSTER, {}) };
  } catch (error) {
    if (!isKubeError(error, 403)) throw error;
  }
  return { clusters: await listClustersIn(session, onlyIn), onlyIn };
}

/** The classes among `objects`, and those whose templates are among them. */
async function classesOf({ fleet, caller }: Session, objects: KubeObject[]): Promise<ObjectRef[]> {
  const templates = objects.filter(mayBeOfClass).map(refOf);
  const lists = uniq(templates.map(({ namespace }) => namespace)).map((namespace) =>
    fleet.management.api.as(caller).list(CLUSTER_CLASS, { namespace }).catch(noneIfForbidden),
  );
  const referrers = (await Promise.all(lists)).flat().map(toReferrer);
  const classes = objects.filter((object) => isKind(object, CLUSTER_CLASS)).map(refOf);
  return uniqWith([...classes, ...templates.flatMap((template) => usersOf(template, referrers))], sameObject);
}

export interface ClassUsers extends Pick<ClusterList, 'onlyIn'> {
  classes: ObjectRef[];
  users: ClusterRef[];
}

/** The clusters that are made from any of these objects, in every namespace. */
export async function readClassUsers(session: Session, objects: KubeObject[]): Promise<ClassUsers> {
  const classes = await classesOf(session, objects);
  if (classes.length === 0) return { classes, users: [] };
  const { clusters, onlyIn } = await listClustersEverywhere(
    session,
    classes.flatMap(({ namespace }) => namespace ?? []),
  );
  const users = clusters
    .filter((cluster) => classes.some((ref) => sameObject(ref, classRefOf(cluster) ?? refOf(cluster))))
    .map(({ metadata: { namespace = '', name } }) => ({ namespace, name }));
  return { classes, users, onlyIn };
}
