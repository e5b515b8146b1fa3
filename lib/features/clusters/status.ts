/** What is wrong with a cluster and what is under way, as far as the management cluster knows. */
import { conditionsOf } from '@/lib/capi/api';
import type { Machine } from '@/lib/capi/machine';
import { isFrozen } from '@/lib/capi/pause';
import type { GroupActivity } from '@/lib/capi/progress';
import type { Stall } from '@/lib/diagnosis/stalls';
import type { GroupRow } from '@/lib/features/groups/group-row';
import type { Notice } from '@/lib/features/groups/notices';
import { findCondition } from '@/lib/kube/conditions';
import type { KubeObject } from '@/lib/kube/object';
import type { Entry } from '@/lib/plan/finding';
import type { NoParams } from '@/lib/plan/kinds';
import { objectSubject, subjectFor } from '@/lib/plan/subject';

interface ClusterStatusKinds {
  unreachable: NoParams;
  'no-control-plane': NoParams;
  'control-plane-down': NoParams;
  'group-stalled': Stall & { group: string };
  'nodes-not-ready': { nodes: number };
  'group-notice': { group: string; notice: Notice };
  deleting: NoParams;
  frozen: NoParams;
  'group-activity': { group: string; activity: GroupActivity };
}

export type ClusterStatus = Entry<ClusterStatusKinds> & { severity: 'error' | 'info' };

/** The errors come first. */
export function* statusesOf(
  cluster: KubeObject,
  groups: GroupRow[],
  machines: Machine[],
  stalls: (Stall & { group: string })[],
): Generator<ClusterStatus> {
  const subjects = [objectSubject(cluster)];
  if (findCondition(conditionsOf(cluster), 'RemoteConnectionProbe')?.status === 'False')
    yield { kind: 'unreachable', severity: 'error', subjects, params: {} };
  const controlPlane = groups.find(({ role }) => role === 'control-plane');
  // Without a control plane object, Machines can stand for one by themselves.
  if (!controlPlane && !machines.some(({ group }) => group?.role === 'control-plane'))
    yield { kind: 'no-control-plane', severity: 'error', subjects, params: {} };
  if (controlPlane?.ready === 0)
    yield { kind: 'control-plane-down', severity: 'error', subjects, params: {} };
  for (const params of stalls) yield { kind: 'group-stalled', severity: 'error', subjects, params };
  const isExplained = (group: string, { kind }: Notice): boolean =>
    kind === 'ProgressDeadlineExceeded' && stalls.some((stall) => stall.group === group);
  const nodes = machines.filter(({ nodeName, ready, deletedAt }) => nodeName && !ready && !deletedAt).length;
  if (nodes > 0) yield { kind: 'nodes-not-ready', severity: 'error', subjects, params: { nodes } };
  for (const { name: group, notices } of groups)
    for (const notice of notices.filter((each) => each.severity === 'error' && !isExplained(group, each)))
      yield { kind: 'group-notice', severity: 'error', subjects: notice.subjects, params: { group, notice } };

  if (cluster.metadata.deletionTimestamp) yield { kind: 'deleting', severity: 'info', subjects, params: {} };
  if (isFrozen(cluster)) yield { kind: 'frozen', severity: 'info', subjects, params: {} };
  for (const { name, kind, activityKind: activity } of groups) {
    const subject = subjectFor(kind, { name, namespace: cluster.metadata.namespace });
    if (activity && !stalls.some(({ group }) => group === name))
      yield {
        kind: 'group-activity',
        severity: 'info',
        subjects: [subject],
        params: { group: name, activity },
      };
  }
}
