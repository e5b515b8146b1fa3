/** The fresh read with which every plan and every form starts. */
import {
  classRefOf,
  CLUSTER,
  controlPlaneRefOf,
  MACHINE_DEPLOYMENT,
  MACHINE_HEALTH_CHECK,
  MACHINE_POOL,
} from '@/lib/capi/api';
import {
  bootstrapRefOf,
  findGroup,
  groupsOf,
  infrastructureRefOf,
  type Group,
  type GroupId,
} from '@/lib/capi/group';
import { groupsIn, type ClusterSnapshot } from '@/lib/capi/snapshot';
import { assumedSnapshot } from '@/lib/foresight/assumptions';
import { clusterKey, type ClusterRef } from '@/lib/kube/cluster-ref';
import { remembered } from '@/lib/base/collections';
import { refOf, sameObject, type GroupKind, type KubeObject, type ObjectRef } from '@/lib/kube/object';
import { RequestError } from '@/lib/kube/listing';
import type { Session } from '@/server/fleet/session';
import { isKubeError } from '@/server/kube/error';
import { readMachines } from './fresh-machines';
import { contractKind } from './template-kinds';

/** Adds the objects that the snapshot lacks and that exist, with their kinds' schemas. */
export async function withObjects(
  session: Session,
  snapshot: ClusterSnapshot,
  refs: (ObjectRef | undefined)[],
): Promise<ClusterSnapshot> {
  const client = session.fleet.management.api.as(session.caller);
  const known = snapshot.objects.map(refOf);
  const wanted = refs
    .filter((ref) => ref !== undefined)
    .filter((ref, index, all) => ![...known, ...all.slice(0, index)].some((other) => sameObject(ref, other)));
  const unreadable = { ...snapshot.unreadable };
  // Finding one can take a read of its CRD, which is large.
  const contracts = new Map<string, Promise<GroupKind>>();
  const found = await Promise.all(
    wanted.map(async (ref) => {
      const contract = remembered(contracts, [ref.group, ref.kind, ref.version].join(), () =>
        contractKind(session, ref),
      );
      const versioned = { ...ref, version: undefined, ...(await contract) };
      return (await unlessForbidden(client.get(versioned), ref.kind, unreadable)) ?? [];
    }),
  );
  return including(session, { ...snapshot, unreadable }, found.flat());
}

/** The snapshot with more objects, and the schemas of their kinds. */
async function including(
  { fleet }: Session,
  snapshot: ClusterSnapshot,
  objects: KubeObject[],
): Promise<ClusterSnapshot> {
  const schemas = { ...snapshot.schemas };
  const kinds = new Map(objects.map((object) => [object.kind, refOf(object)]));
  await Promise.all([...kinds].map(async ([kind, ref]) => (schemas[kind] = await schemaOf({ fleet }, ref))));
  return { ...snapshot, objects: [...snapshot.objects, ...objects], schemas };
}

/** A missing schema disables what depends on it, and no more. */
export function schemaOf(
  { fleet }: Pick<Session, 'fleet'>,
  ref: ObjectRef,
): Promise<ClusterSnapshot['schemas'][string]> {
  return fleet.management.api.discovery.schema(ref).catch(() => undefined);
}

/** A kind that the caller may not read disables the settings that need it, not the whole form. */
async function unlessForbidden<T>(
  reading: Promise<T>,
  kind: string,
  unreadable: ClusterSnapshot['unreadable'],
): Promise<T | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (!isKubeError(error, 403)) throw error;
    unreadable[kind] = error.message;
    return undefined;
  }
}

export async function getCluster({ fleet, caller, settings }: Session, ref: ClusterRef): Promise<KubeObject> {
  const inScope = (settings.namespace ?? ref.namespace) === ref.namespace;
  const cluster = inScope && (await fleet.management.api.as(caller).get({ ...CLUSTER, ...ref }));
  if (!cluster) throw new RequestError(`There is no Cluster ${clusterKey(ref)}.`, 404);
  return cluster;
}

/** `about` names the one group that the caller is concerned with, if it is just one. */
export async function readSnapshot(
  session: Session,
  ref: ClusterRef,
  about?: GroupId,
): Promise<ClusterSnapshot> {
  const client = session.fleet.management.api.as(session.caller);
  const { namespace } = ref;
  const cluster = await getCluster(session, ref);

  const unreadable: ClusterSnapshot['unreadable'] = {};
  const [machines, ...lists] = await Promise.all([
    readMachines(session, ref, about),
    client.list(MACHINE_DEPLOYMENT, { namespace }),
    ...[MACHINE_POOL, MACHINE_HEALTH_CHECK].map((kind) =>
      unlessForbidden(client.list(kind, { namespace }), kind.kind, unreadable),
    ),
  ]);
  const empty = { ref, objects: [], machines, schemas: {}, unreadable };
  const listed = await including(session, empty, [cluster, ...lists.flatMap((list) => list ?? [])]);
  // New groups need this schema even where there is no MachineDeployment yet.
  listed.schemas[MACHINE_DEPLOYMENT.kind] ??= await schemaOf(session, { ...MACHINE_DEPLOYMENT, name: '' });
  const owners = await withObjects(session, listed, [controlPlaneRefOf(cluster), classRefOf(cluster)]);
  const templates = groupsOf(cluster, owners.objects).flatMap((group) => [
    infrastructureRefOf(group),
    bootstrapRefOf(group),
  ]);
  const snapshot = await withObjects(session, owners, templates);
  return session.assumed ? assumedSnapshot(snapshot, session.assumed) : snapshot;
}

/** A snapshot for one group, which must exist. */
export async function readGroup(
  session: Session,
  ref: ClusterRef,
  id: GroupId,
): Promise<{ group: Group; snapshot: ClusterSnapshot }> {
  const snapshot = await readSnapshot(session, ref, id);
  const group = findGroup(groupsIn(ref, snapshot.objects), id);
  if (!group) throw new RequestError(`The cluster ${ref.name} has no group ${id.name}.`, 404);
  return { group, snapshot };
}
