/** Namespaces and their workloads, with their terms and how far the pods have followed them. */
import type { z } from 'zod';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { hasData, worstState, type DataState } from '@/lib/kube/data-state';
import { awaitsNode } from '@/lib/kube/pod';
import { RequestError, toListing, type Listing, type ListQuery, type ListShape } from '@/lib/kube/listing';
import { rolloutOf } from '@/lib/features/placement/progress';
import {
  toNamespaceRow,
  toWorkloadRow,
  type NamespaceView,
  type WatchedNamespace,
  type WatchedWorkload,
} from '@/lib/features/placement/rows';
import { namespaceRecordOf } from '@/lib/features/placement/stored';
import type { NamespaceRow, WorkloadListing, WorkloadRow } from '@/lib/features/placement/view';
import { groupKindOf, NAMESPACE_KIND, toWorkload, WORKLOAD_KINDS } from '@/lib/features/placement/workload';
import { compareNames } from '@/lib/base/text';
import type { workloadQuerySchema } from '@/lib/features/placement/queries';
import type { Session } from '@/server/fleet/session';
import type { Watch } from '@/server/store/store';
import { PODS } from '@/server/readers/pod-watch';
import { readCluster } from '@/server/readers/management';
import { readNodes } from '@/server/readers/workload';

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
  viewOf(namespace: string): NamespaceView;
  state: DataState;
}

async function readWatched(session: Session, cluster: ClusterRef): Promise<Watched> {
  const { fleet, caller } = session;
  await readCluster(session, cluster);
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
    viewOf: (name) => ({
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
  const { names, workloadsIn, viewOf, state } = await readWatched(session, cluster);
  const rows = names?.sort(compareNames).map((name) => toNamespaceRow(name, workloadsIn(name), viewOf(name)));
  return toListing(rows, state, query, {
    search: ({ name }) => [name, ...(workloadsIn(name) ?? []).map((workload) => workload.name)],
    sorts: { name: ({ name }) => name, workloads: ({ counts }) => counts?.workloads },
  });
}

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
  const [{ workloadsIn, viewOf, state }, { nodes }] = await Promise.all([
    readWatched(session, cluster),
    readNodes(session, cluster),
  ]);
  const [workloads, namespaceView, hosts] = [workloadsIn(namespace), viewOf(namespace), nodes?.all()];
  if (state.status === 'live' && !namespaceView.namespace)
    throw new RequestError(`There is no namespace ${namespace}.`, 404);
  const rows = workloads
    ?.map((workload) => toWorkloadRow(workload, namespaceView, hosts))
    .sort((a, b) => compareNames(a.name, b.name));
  return {
    ...toListing(rows, state, query, WORKLOAD_SHAPE),
    namespace: toNamespaceRow(namespace, workloads, namespaceView),
  };
}
