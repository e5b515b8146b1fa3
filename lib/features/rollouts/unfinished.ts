/** What a group lacks before it is up to date and Ready. */
import { counterOf } from '@/lib/capi/api';
import { isTopology } from '@/lib/capi/group';
import {
  awaitsTopology,
  groupProgressOf,
  isUnobserved,
  type GroupActivity,
  type MachinesAndNodes,
} from '@/lib/capi/progress';
import { desiredOf } from '@/lib/capi/settings/scaling';
import type { Scope } from '@/lib/capi/settings/setting';

export interface Unfinished {
  group: string;
  cause: GroupActivity | 'unobserved' | 'not-ready';
  ready: number;
  desired: number;
  stalled: boolean;
}

/** By its own object and its machines. Without `nodes`, Cluster API's view of them stands in. */
export function unreadyOf(scope: Scope, cluster: MachinesAndNodes, now: number): Unfinished | undefined {
  const { group } = scope;
  const { members, hosted, activity, stalledForMs } = groupProgressOf(scope, cluster, now);
  const desired = desiredOf(group) ?? members.length;
  const ready = hosted
    ? ((group.object && counterOf(group.object, 'readyReplicas')) ?? desired)
    : members.filter(({ node, machine }) => (cluster.nodes ? node : machine)?.ready).length;
  const unobserved = !group.object || isUnobserved(group.object);
  const cause = activity ?? (unobserved ? 'unobserved' : ready < desired && 'not-ready');
  return cause
    ? { group: group.name, cause, ready, desired, stalled: stalledForMs !== undefined }
    : undefined;
}

/** Also counts what its topology has yet to hand to it. */
export function unfinishedOf(scope: Scope, cluster: MachinesAndNodes, now: number): Unfinished | undefined {
  const { group } = scope;
  const unready = unreadyOf(scope, cluster, now);
  if (unready || !(awaitsTopology(group) || (isTopology(group) && isUnobserved(group.cluster))))
    return unready;
  const desired = desiredOf(group) ?? 0;
  return { group: group.name, cause: 'unobserved', ready: desired, desired, stalled: false };
}
