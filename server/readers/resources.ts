/** The fresh reads around objects that are changed as YAML. */
import { apiVersionOf, CLUSTER, CLUSTER_CLASS, CORE_GROUP, findObject, isKind } from '@/lib/capi/api';
import { isClusterApi } from '@/lib/capi/ownership';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { targetOf, type Write } from '@/lib/plan/write';
import { referencesOf } from '@/lib/features/resources/group-pairs';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { objectsAfter } from '@/lib/foresight/machines/machines';
import { whyNotCustom } from '@/lib/kube/custom-kinds';
import { refOf, type KubeObject, type ObjectRef } from '@/lib/kube/object';
import { RequestError } from '@/lib/kube/listing';
import type { Session } from '@/server/fleet/session';
import { listClustersEverywhere, listClustersIn, withClassSources } from './cluster-classes';
import { readSnapshot, schemaOf, withObjects } from './snapshot';

/** The one way to an object that a user names, so that no route can be made to show a Secret. */
export function readCustomObject(
  { fleet, caller, settings }: Session,
  ref: ObjectRef,
): Promise<KubeObject | undefined> {
  const refusal = whyNotCustom(ref);
  if (refusal) throw new RequestError(refusal, 403);
  if (isClusterApi(ref) && ref.namespace && ref.namespace !== (settings.namespace ?? ref.namespace))
    throw new RequestError(
      `${ref.kind} ${ref.name} is in ${ref.namespace}, and --namespace limits Nodedeck to ${settings.namespace}.`,
      403,
    );
  return fleet.management.api.as(caller).get(ref);
}

/** The Clusters that these objects can be part of, with those among them that do not exist yet. */
export async function clustersAround(session: Session, objects: KubeObject[]): Promise<KubeObject[]> {
  const namespaces = objects.flatMap(
    (object) => (isClusterApi(refOf(object)) && object.metadata.namespace) || [],
  );
  const live = objects.some((object) => isKind(object, CLUSTER_CLASS))
    ? (await listClustersEverywhere(session, namespaces)).clusters
    : await listClustersIn(session, namespaces);
  return [
    ...live,
    ...objects.filter((object) => isKind(object, CLUSTER) && !findObject(live, refOf(object))),
  ];
}

const DEFINING_GROUPS = [CORE_GROUP, `controlplane.${CORE_GROUP}`];

/** The Group model reads a cluster in one API version, and a file may still be written in the older one. */
async function inVersionOf(
  session: Session,
  written: KubeObject[],
  objects: KubeObject[],
): Promise<KubeObject[]> {
  const defines = (object: KubeObject): boolean => DEFINING_GROUPS.includes(refOf(object).group);
  const model = written.find((object) => refOf(object).group === CORE_GROUP) ?? written.find(defines);
  if (!model || apiVersionOf(model) !== 'v1beta1') return objects;
  const client = session.fleet.management.api.as(session.caller);
  return Promise.all(
    objects.map(async (object) =>
      defines(object) && apiVersionOf(object) !== 'v1beta1'
        ? ((await client.get({ ...refOf(object), version: 'v1beta1' })) ?? object)
        : object,
    ),
  );
}

/** The cluster with the written objects as they were read, and with all that its groups will refer to. */
export async function snapshotAround(
  session: Session,
  ref: ClusterRef,
  writes: Write[],
): Promise<ClusterSnapshot> {
  const written = writes.flatMap(({ after }) => after ?? []);
  const created = writes.flatMap(({ before, after }) => (!before && after) || []);
  const read: ClusterSnapshot = findObject(created, { ...CLUSTER, ...ref })
    ? { ref, objects: [], machines: [], schemas: {}, unreadable: {} }
    : await readSnapshot(session, ref);
  const others = read.objects.filter((object) => !findObject(writes.map(targetOf), refOf(object)));
  const objects = [
    ...(await inVersionOf(session, written, others)),
    ...writes.flatMap(({ before }) => before ?? []),
  ];

  const schemas = { ...read.schemas };
  for (const object of written.map(refOf).filter(isClusterApi))
    schemas[object.kind] = await schemaOf(session, object);
  const snapshot = await withClassSources(session, { ...read, objects, schemas }, writes);
  const next = objectsAfter(snapshot.objects, writes);
  return withObjects(
    session,
    snapshot,
    groupsIn(ref, next).flatMap((group) => referencesOf({ group, objects: next })),
  );
}
