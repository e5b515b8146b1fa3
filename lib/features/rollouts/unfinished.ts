/** What a group lacks before it is up to date and Ready. */
import { counterOf } from '@/lib/capi/api';
import { isTopology } from '@/lib/capi/group';
import {
  awaitsController,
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

export function unfinishedOf(
  scope: Scope,
  cluster: Required<MachinesAndNodes>,
  now: number,
): Unfinished | undefined {
  const { group } = scope;
  const { members, hosted, activity, stalledForMs } = groupProgressOf(scope, cluster, now);
  const desired = desiredOf(group) ?? members.length;
  const ready = hosted
    ? ((group.object && counterOf(group.object, 'readyReplicas')) ?? desired)
    : members.filter(({ node }) => node?.ready).length;
  const unobserved = awaitsController(group) || (isTopology(group) && isUnobserved(group.cluster));
  const cause = activity ?? (unobserved ? 'unobserved' : ready < desired && 'not-ready');
  return cause
    ? { group: group.name, cause, ready, desired, stalled: stalledForMs !== undefined }
    : undefined;
}
