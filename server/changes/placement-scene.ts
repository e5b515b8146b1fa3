/** The fresh reads behind a change of placement. */
import type { Scene, Subject } from '@/lib/changes/placement/scene';
import type { ClusterRef } from '@/lib/cluster-ref';
import { hasData } from '@/lib/kube/data-state';
import { dnsLabelProblem } from '@/lib/kube/names';
import type { KubeObject } from '@/lib/kube/object';
import { awaitsNode, toPod } from '@/lib/kube/pod';
import { RequestError } from '@/lib/listing';
import { NO_CLUSTER_LEVEL } from '@/lib/placement/rule';
import {
  groupKindOf,
  labelOf,
  NAMESPACE_KIND,
  toWorkload,
  WORKLOAD_KINDS,
  type WorkloadId,
} from '@/lib/placement/workload';
import type { Session } from '@/server/auth/session';
import type { KubeClient } from '@/server/kube/api';
import { isKubeError } from '@/server/kube/error';
import { PODS } from '@/server/queries/pod-watch';
import { NODES } from '@/server/queries/watches';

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
async function readUnscheduled(client: KubeClient, namespace: string): Promise<Scene['unscheduled']> {
  try {
    const pods = await client.list(PODS.kind, { namespace, fieldSelector: 'spec.nodeName=' });
    return pods.map(toPod).filter(awaitsNode);
  } catch (error) {
    if (isKubeError(error, 403)) return [];
    throw error;
  }
}

export async function readScene(
  { fleet, caller }: Session,
  cluster: ClusterRef,
  name: string,
): Promise<Scene> {
  const { api, store } = fleet.workload(cluster);
  const client = api.as(caller);
  const namespace = await readNamespace(client, name);
  const nodes = await store.read(caller, NODES, { patienceMs: NODE_PATIENCE_MS });
  const [unscheduled, ...lists] = await Promise.all([
    readUnscheduled(client, name),
    ...WORKLOAD_KINDS.map((kind) => client.list(groupKindOf(kind), { namespace: name })),
  ]);
  const subjects = lists
    .flat()
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .map((object) => ({ object, workload: toWorkload(object) }));
  return { namespace, subjects, unscheduled, nodes: hasData(nodes.state) ? nodes.all() : undefined };
}

export function subjectIn({ namespace, subjects }: Scene, id: WorkloadId): Subject {
  const subject = subjects.find(({ workload }) => workload.kind === id.kind && workload.name === id.name);
  if (!subject) throw missingWorkload(namespace.metadata.name, id);
  return subject;
}
