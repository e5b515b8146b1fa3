/** The fresh reads behind a change of placement. */
import type { NamespaceState, LiveWorkload } from '@/lib/features/placement/changes/namespace-state';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { hasData } from '@/lib/kube/data-state';
import { dnsLabelProblem } from '@/lib/kube/names';
import type { KubeObject } from '@/lib/kube/object';
import { awaitsNode, toPod } from '@/lib/kube/pod';
import { RequestError } from '@/lib/kube/listing';
import { NO_CLUSTER_LEVEL } from '@/lib/features/placement/rule';
import {
  groupKindOf,
  labelOf,
  NAMESPACE_KIND,
  toWorkload,
  WORKLOAD_KINDS,
  type WorkloadId,
} from '@/lib/features/placement/workload';
import { ClusterState } from '@/lib/scheduling/cluster-state';
import { Scheduler } from '@/lib/scheduling/scheduler';
import type { Session } from '@/server/fleet/session';
import type { KubeClient } from '@/server/kube/api';
import { noneIfForbidden } from '@/server/kube/error';
import { PODS } from './pod-watch';
import { NODES } from './watches';
import { readWorkloadView } from './workload-view';

/** A subcommand starts with no nodes in its store, and a large cluster takes a while to list. */
const NODE_PATIENCE_MS = 15_000;

export async function readNamespace(client: KubeClient, name: string): Promise<KubeObject> {
  const namespace = dnsLabelProblem(name) ? undefined : await client.get({ ...NAMESPACE_KIND, name });
  if (namespace) return namespace;
  const meansAll = /^(|[-*/]|all(-namespaces)?|cluster(-wide)?|global)$/i.test(name);
  throw new RequestError(
    meansAll ? NO_CLUSTER_LEVEL : `There is no namespace ${name}.`,
    meansAll ? 400 : 404,
  );
}

export function missingWorkload(namespace: string, id: WorkloadId): RequestError {
  return new RequestError(`There is no ${labelOf(id)} in the namespace ${namespace}.`, 404);
}

/** They only let a plan free a stuck StatefulSet, so a caller who may not list pods does without. */
async function readUnscheduled(
  client: KubeClient,
  namespace: string,
): Promise<NamespaceState['unscheduled']> {
  const pods = await client
    .list(PODS.kind, { namespace, fieldSelector: 'spec.nodeName=' })
    .catch(noneIfForbidden);
  return pods.map(toPod).filter(awaitsNode);
}

async function readScheduling(
  session: Session,
  cluster: ClusterRef,
  namespace: string,
): Promise<NamespaceState['scheduling']> {
  const view = await readWorkloadView(session, cluster, { groupChanges: [] });
  if ('gap' in view || view.gaps.pods) return undefined;
  return () => ({ scheduler: new Scheduler(ClusterState.of(view)), pods: view.podsIn(namespace) });
}

export async function readNamespaceState(
  session: Session,
  cluster: ClusterRef,
  name: string,
): Promise<NamespaceState> {
  const { fleet, caller } = session;
  const { api, store } = fleet.workload(cluster);
  const client = api.as(caller);
  const namespace = await readNamespace(client, name);
  const nodes = await store.read(caller, NODES, { patienceMs: NODE_PATIENCE_MS });
  const [scheduling, unscheduled, ...lists] = await Promise.all([
    readScheduling(session, cluster, name),
    readUnscheduled(client, name),
    ...WORKLOAD_KINDS.map((kind) => client.list(groupKindOf(kind), { namespace: name })),
  ]);
  const workloads = lists
    .flat()
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .map((object) => ({ object, workload: toWorkload(object) }));
  return {
    namespace,
    workloads,
    unscheduled,
    scheduling,
    nodes: hasData(nodes.state) ? nodes.all() : undefined,
  };
}

export function workloadIn({ namespace, workloads }: NamespaceState, id: WorkloadId): LiveWorkload {
  const live = workloads.find(({ workload }) => workload.kind === id.kind && workload.name === id.name);
  if (!live) throw missingWorkload(namespace.metadata.name, id);
  return live;
}
