/** Custom Resources: the kinds of the management cluster, their objects, and one object's YAML. */
import type { z } from 'zod';
import { CLUSTER } from '@/lib/capi/api';
import { claimOf, clustersOf, isClusterApi } from '@/lib/capi/ownership';
import { documentOf } from '@/lib/features/resources/document';
import { clusterKey, isLocal, type ClusterRef } from '@/lib/kube/cluster-ref';
import { whyNotCustom } from '@/lib/kube/custom-kinds';
import { hasData, worstState } from '@/lib/kube/data-state';
import type { ApiResource, GroupKind } from '@/lib/kube/object';
import { RequestError, toListing, type Listing, type ListQuery, type ListShape } from '@/lib/kube/listing';
import { cleanInput, compareNames } from '@/lib/base/text';
import { formatKind, parseKind } from '@/lib/features/resources/address';
import {
  toResourceSummary,
  type KindRow,
  type ResourceDocument,
  type ResourceRow,
  type ResourceSummary,
} from '@/lib/features/resources/resource-row';
import type { resourceQuerySchema, resourceIdSchema } from '@/lib/features/resources/queries';
import type { Session } from '@/server/fleet/session';
import { clustersAround, readCustomObject } from '@/server/readers/resources';
import { schemaOf } from '@/server/readers/snapshot';
import type { Watch } from '@/server/store/store';
import { readCluster } from '@/server/readers/management';
import { wholeObjects } from '@/server/readers/watches';

const KIND_SHAPE: ListShape<KindRow> = { search: ({ name }) => [name], sorts: { name: ({ name }) => name } };

/** Keeps a project's groups together, its main one first. */
const byDomain = ({ group }: GroupKind): string => group.split('.').reverse().join('.');

export async function listKinds(
  { fleet }: Session,
  _: ClusterRef,
  query: ListQuery,
): Promise<Listing<KindRow>> {
  const served = (await fleet.management.api.discovery.resources())
    .filter((resource) => !whyNotCustom(resource) && resource.verbs.includes('watch'))
    .map(({ kind, group, version, namespaced }) => {
      const name = formatKind({ group, kind });
      return { name, kind, group, version, namespaced, clusterApi: isClusterApi({ group, kind }) };
    });
  // The highest version comes first, and a Map keeps the last.
  const kinds = [...new Map(served.toReversed().map((row) => [row.name, row])).values()].sort(
    (a, b) =>
      Number(b.clusterApi) - Number(a.clusterApi) ||
      compareNames(byDomain(a), byDomain(b)) ||
      compareNames(a.kind, b.kind),
  );
  return toListing(kinds, { status: 'live' }, query, KIND_SHAPE);
}

async function resolveKind({ fleet }: Session, name: string): Promise<ApiResource> {
  const kind = parseKind(cleanInput(name));
  const refusal = whyNotCustom(kind);
  if (refusal)
    throw new RequestError(`${refusal} Name a kind with its group, such as Machine.cluster.x-k8s.io.`, 403);
  const resource = await fleet.management.api.discovery.resolve(kind);
  if (!resource) throw new RequestError(`The management cluster does not serve ${formatKind(kind)}.`, 404);
  return resource;
}

function summaries({ group, kind }: GroupKind): Watch<ResourceSummary> {
  return { id: `summaries ${group}/${kind}`, kind: { group, kind }, project: toResourceSummary };
}

const SHAPE: ListShape<ResourceRow> = {
  search: ({ name, namespace, cluster, phase }) => [`${namespace ?? ''}/${name}`, cluster, phase],
  sorts: {
    name: ({ name }) => name,
    namespace: ({ namespace }) => namespace,
    cluster: ({ cluster }) => cluster,
    ready: ({ ready }) => ready,
    createdAt: ({ createdAt }) => createdAt,
  },
};

const UNREAD = { cluster: null, phase: null, ready: null, deleting: false, createdAt: null };

/** Of Cluster API's kinds, a cluster has its own objects, and those beside it that no other cluster has. */
export async function listResources(
  session: Session,
  cluster: ClusterRef,
  { kind, scope, ...query }: z.infer<typeof resourceQuerySchema>,
): Promise<Listing<ResourceRow>> {
  const { store } = session.fleet.management;
  const resource = await resolveKind(session, kind);
  const [objects, clusters] = await Promise.all([
    store.read(session.caller, summaries(resource)),
    isClusterApi(resource) ? store.read(session.caller, wholeObjects(CLUSTER)) : undefined,
    readCluster(session, cluster),
  ]);
  const narrowed = clusters && scope === 'cluster' && !isLocal(cluster);
  const isBeside = (namespace = cluster.namespace): boolean => !narrowed || namespace === cluster.namespace;
  const known = clusters?.all() ?? [];

  const rows = objects.all().flatMap(({ claim, ...summary }): ResourceRow[] => {
    const owners = clustersOf(claim, known);
    const isOwn = owners.some((owner) => clusterKey(owner) === clusterKey(cluster));
    if (narrowed && !isOwn && (owners.length > 0 || !isBeside(claim.namespace))) return [];
    const stray = claim.cluster && owners.length === 0 && clusters?.state.status === 'live';
    const note = stray ? `Its cluster ${claim.cluster} is missing.` : null;
    const owner = claim.cluster ?? (owners.length === 1 ? owners[0]?.name : undefined);
    return [
      { name: claim.name, namespace: claim.namespace ?? null, cluster: owner ?? null, ...summary, note },
    ];
  });
  for (const { name, namespace, reason } of objects.unreadable)
    if (isBeside(namespace)) rows.push({ ...UNREAD, name, namespace: namespace ?? null, note: reason });
  rows.sort((a, b) => compareNames(a.namespace ?? '', b.namespace ?? '') || compareNames(a.name, b.name));
  const state = narrowed ? worstState(objects.state, clusters.state) : objects.state;
  return toListing(hasData(state) ? rows : undefined, state, query, SHAPE);
}

export async function showResource(
  session: Session,
  cluster: ClusterRef,
  { kind, name, ...id }: z.infer<typeof resourceIdSchema>,
): Promise<ResourceDocument> {
  const resource = await resolveKind(session, kind);
  if (resource.namespaced && !id.namespace)
    throw new RequestError(`namespace: Give that of the ${resource.kind}.`);
  const ref = { ...resource, name, namespace: resource.namespaced ? id.namespace : undefined };
  const object = await readCustomObject(session, ref);
  if (!object) throw new RequestError(`The ${resource.kind} ${name} does not exist, or no longer does.`, 404);
  const owners = clustersOf(claimOf(object), await clustersAround(session, [object]));
  return {
    yaml: documentOf(object),
    need: { verb: 'patch', group: resource.group, resource: resource.plural, name },
    schema: (await schemaOf(session, ref)) ?? null,
    cluster: owners.find((owner) => clusterKey(owner) === clusterKey(cluster)) ?? owners[0] ?? cluster,
  };
}
