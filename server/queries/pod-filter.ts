/** Finds the pods that a request asks for, through an index wherever a filter allows it. */
import { z } from 'zod';
import { findGroup } from '@/lib/capi/group';
import { membersOf } from '@/lib/capi/members';
import type { ClusterRef } from '@/lib/cluster-ref';
import { hasData, worstState, type DataState } from '@/lib/kube/data-state';
import { healthOf, type Pod } from '@/lib/kube/pod';
import { cleanInput } from '@/lib/text';
import { HEALTH_FILTERS, POD_FIELDS, type HealthFilter } from '@/lib/views/pod-row';
import type { Session } from '@/server/auth/session';
import type { Collection } from '@/server/store/store';
import { readCluster } from './management';
import { PODS, type PodIndex } from './pod-watch';
import { readNodes } from './workload';

const word = z
  .string()
  .transform((text) => cleanInput(text).toLowerCase() || undefined)
  .optional();

export const podFilterSchema = z.object({
  status: word,
  qos: word,
  node: word,
  namespace: word,
  group: word,
  health: z.enum(HEALTH_FILTERS).optional(),
});

type PodFilter = z.infer<typeof podFilterSchema>;

function hasHealth(pod: Pod, wanted: HealthFilter): boolean {
  return wanted === 'not-running' ? healthOf(pod) !== 'running' : healthOf(pod) === wanted;
}

function candidates(pods: Collection<Pod, PodIndex>, filter: PodFilter, nodes?: Set<string>): Pod[] {
  if (filter.node) return pods.by('node', filter.node);
  if (filter.health) return [...pods.by('health', 'trouble'), ...pods.by('health', 'completed')];
  if (nodes) return [...nodes].flatMap((node) => pods.by('node', node));
  return filter.namespace ? pods.by('namespace', filter.namespace) : pods.all();
}

/** `pods` is missing while they, or the nodes of the group that was asked for, are not known. */
export async function findPods(
  session: Session,
  cluster: ClusterRef,
  filter: PodFilter,
): Promise<{ pods?: Pod[]; state: DataState }> {
  const { view, state: clusterState } = await readCluster(session, cluster);
  const collection = await session.fleet.workload(cluster).store.read(session.caller, PODS);
  const state = filter.group ? worstState(collection.state, clusterState) : collection.state;
  if (!hasData(collection.state)) return { state };

  let nodes: Set<string> | undefined;
  if (filter.group) {
    if (!view?.machines) return { state };
    const group = findGroup(view.groups, { name: filter.group });
    const members = group ? membersOf(group, view.machines, (await readNodes(session, cluster)).nodes) : [];
    nodes = new Set(members.flatMap(({ node, machine }) => node?.name ?? machine?.nodeName ?? []));
  }
  const fields = POD_FIELDS.filter((field) => filter[field]);
  const matches = (pod: Pod): boolean =>
    fields.every((field) => pod[field]?.toLowerCase() === filter[field]) &&
    (!filter.health || hasHealth(pod, filter.health)) &&
    (!nodes || nodes.has(pod.node ?? ''));
  const found = candidates(collection, filter, nodes);
  const conditions = fields.length + Number(!!filter.health) + Number(!!nodes);
  // An index is exact, so one that has answered the only condition leaves nothing to check.
  const answered = conditions === 0 || (conditions === 1 && (filter.node ?? filter.namespace ?? nodes));
  return { pods: answered ? found : found.filter(matches), state };
}
