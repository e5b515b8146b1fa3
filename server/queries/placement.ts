/** Namespaces and their workloads, with their terms and how far the pods have followed them. */
import { z } from 'zod';
import type { ClusterRef } from '@/lib/cluster-ref';
import { hasData, worstState, type DataState } from '@/lib/kube/data-state';
import { awaitsNode } from '@/lib/kube/pod';
import {
  listQuerySchema,
  RequestError,
  toListing,
  type Listing,
  type ListQuery,
  type ListShape,
} from '@/lib/listing';
import { rolloutOf } from '@/lib/placement/progress';
import {
  toNamespaceRow,
  toWorkloadRow,
  type Surroundings,
  type WatchedNamespace,
  type WatchedWorkload,
} from '@/lib/placement/rows';
import { namespaceRecordOf } from '@/lib/placement/stored';
import type { NamespaceRow, WorkloadListing, WorkloadRow } from '@/lib/placement/view';
import { groupKindOf, NAMESPACE_KIND, toWorkload, WORKLOAD_KINDS } from '@/lib/placement/workload';
import { compareNames } from '@/lib/text';
import type { Session } from '@/server/auth/session';
import type { Watch } from '@/server/store/store';
import { PODS } from './pod-watch';
import { readNodes } from './workload';

const NAMESPACES: Watch<WatchedNamespace> = {
  id: 'placement namespaces',
  kind: NAMESPACE_KIND,
  project: (object) => ({ name: object.metadata.name, record: namespaceRecordOf(object) }),
};

const WORKLOADS = WORKLOAD_KINDS.map((kind): Watch<WatchedWorkload, 'namespace'> => ({
  id: `placement ${kind}`,
  kind: groupKindOf(kind),
  project: (object) => ({
    ...toWorkload(object),
    namespace: object.metadata.namespace ?? '',
    rollout: rolloutOf(object),
  }),
  indexes: { namespace: ({ namespace }) => namespace },
}));

interface Watched {
  /** `undefined` while nothing is known. */
  names?: string[];
  workloadsIn(namespace: string): WatchedWorkload[] | undefined;
  around(namespace: string): Surroundings;
  state: DataState;
}

async function readWatched({ fleet, caller }: Session, cluster: ClusterRef): Promise<Watched> {
  const { store } = fleet.workload(cluster);
  const [namespaces, pods, ...kinds] = await Promise.all([
    store.read(caller, NAMESPACES),
    store.read(caller, PODS),
    ...WORKLOADS.map((watch) => store.read(caller, watch)),
  ]);
  const known = kinds.some(({ state }) => hasData(state));
  const worst = worstState(...[namespaces, pods, ...kinds].map(({ state }) => state));
  const unscheduled = pods.by('node', '').filter(awaitsNode);
  const inUse = (): string[] => [
    ...new Set(kinds.flatMap((kind) => kind.all().map(({ namespace }) => namespace))),
  ];
  return {
    names: hasData(namespaces.state) ? namespaces.all().map(({ name }) => name) : known ? inUse() : undefined,
    workloadsIn: (name) => (known ? kinds.flatMap((kind) => kind.by('namespace', name)) : undefined),
    around: (name) => ({
      namespace: namespaces.get(name),
      unscheduled: unscheduled.filter(({ namespace }) => namespace === name),
      now: Date.now(),
    }),
    // One kind that is out of bounds leaves the others to show.
    state: known && worst.status === 'forbidden' ? { status: 'partial', reason: worst.reason } : worst,
  };
}

export async function listNamespaces(
  session: Session,
  cluster: ClusterRef,
  query: ListQuery,
): Promise<Listing<NamespaceRow>> {
  const { names, workloadsIn, around, state } = await readWatched(session, cluster);
  const rows = names?.sort(compareNames).map((name) => toNamespaceRow(name, workloadsIn(name), around(name)));
  return toListing(rows, state, query, {
    search: ({ name }) => [name, ...(workloadsIn(name) ?? []).map((workload) => workload.name)],
    sorts: { name: ({ name }) => name, workloads: ({ counts }) => counts?.workloads },
  });
}

export const workloadQuerySchema = listQuerySchema.extend({ namespace: z.string() });

const WORKLOAD_SHAPE: ListShape<WorkloadRow> = {
  search: ({ name, kind }) => [name, kind],
  sorts: {
    name: ({ name }) => name,
    kind: ({ kind }) => kind,
    matchingNodes: ({ matchingNodes }) => matchingNodes,
    sync: ({ sync }) => sync,
    progress: ({ progress }) => progress,
  },
};

export async function listWorkloads(
  session: Session,
  cluster: ClusterRef,
  { namespace, ...query }: z.infer<typeof workloadQuerySchema>,
): Promise<WorkloadListing> {
  const [{ workloadsIn, around, state }, { nodes }] = await Promise.all([
    readWatched(session, cluster),
    readNodes(session, cluster),
  ]);
  const [workloads, surroundings, hosts] = [workloadsIn(namespace), around(namespace), nodes?.all()];
  if (state.status === 'live' && !surroundings.namespace)
    throw new RequestError(`There is no namespace ${namespace}.`, 404);
  const rows = workloads
    ?.map((workload) => toWorkloadRow(workload, surroundings, hosts))
    .sort((a, b) => compareNames(a.name, b.name));
  return {
    ...toListing(rows, state, query, WORKLOAD_SHAPE),
    namespace: toNamespaceRow(namespace, workloads, surroundings),
  };
}
