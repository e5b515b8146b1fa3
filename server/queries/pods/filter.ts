/** Finds the pods that a request asks for, through an index wherever a filter allows it. */
import { findGroup } from '@/lib/capi/group';
import { membersOf } from '@/lib/capi/members';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { hasData, worstState, type DataState } from '@/lib/kube/data-state';
import { healthOf, type Pod } from '@/lib/kube/pod';
import { POD_FIELDS, type HealthFilter } from '@/lib/features/pods/pod-row';
import type { PodFilter } from '@/lib/features/pods/queries';
import type { Session } from '@/server/fleet/session';
import type { Collection } from '@/server/store/store';
import { readCluster } from '@/server/readers/management';
import { PODS, type PodIndex } from '@/server/readers/pod-watch';
import { readNodes } from '@/server/readers/workload';

function hasHealth(pod: Pod, wanted: HealthFilter): boolean {
  return wanted === 'not-running' ? healthOf(pod) !== 'running' : healthOf(pod) === wanted;
}

function candidates(pods: Collection<Pod, PodIndex>, filter: PodFilter, nodes?: Set<string>): Pod[] {
  if (filter.node) return pods.by('node', filter.node);
  if (filter.health) return [...pods.by('health', 'trouble'), ...pods.by('health', 'completed')];
  if (nodes) return [...nodes].flatMap((node) => pods.by('node', node));
  return filter.namespace ? pods.by('namespace', filter.namespace) : pods.all();
}

interface FoundPods {
  /** Missing while the pods, or the nodes of the group that was asked for, are not known. */
  blocks?: Pod[][];
  /** Then the blocks are the store's own, and in kubectl's order. */
  isUnfiltered?: boolean;
  state: DataState;
}

export async function findPods(session: Session, cluster: ClusterRef, filter: PodFilter): Promise<FoundPods> {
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
  const conditions = fields.length + Number(!!filter.health) + Number(!!nodes);
  if (conditions === 0) return { blocks: collection.inOrder(), isUnfiltered: true, state };
  const found = candidates(collection, filter, nodes);
  // An index is exact, so one that has answered the only condition leaves nothing to check.
  const answered = conditions === 1 && (filter.node ?? filter.namespace ?? nodes);
  return { blocks: [answered ? found : found.filter(matches)], state };
}
