/** The findings and the subject that every planner of groups needs. */
import { MACHINE_DEPLOYMENT } from '@/lib/capi/api';
import type { Group, GroupId } from '@/lib/capi/group';
import type { SettingObstacle } from '@/lib/capi/settings/obstacle';
import { blocker, type Finding } from '@/lib/plan/finding';
import { subjectFor, type Subject } from '@/lib/plan/subject';

/** A group that a change names may not exist, so its kind and its namespace are not always known. */
export function groupSubject(group: Group | GroupId): Subject {
  const namespace = 'cluster' in group ? group.cluster.metadata.namespace : undefined;
  return subjectFor(group.kind ?? MACHINE_DEPLOYMENT.kind, { name: group.name, namespace });
}

export function groupGone(id: GroupId): Finding {
  return blocker('gone/group', [groupSubject(id)], {});
}

export function obstacleBlocker(group: Group | GroupId, obstacle: SettingObstacle, field?: string): Finding {
  return blocker('not-possible/setting', [groupSubject(group)], { obstacle }, field ? { field } : undefined);
}
