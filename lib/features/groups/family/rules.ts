/** What the family makes of an edit to one group, and what it refuses. */
import { groupsOf } from '@/lib/capi/group';
import { unsupportedSettings } from '@/lib/capi/settings';
import type { Scope } from '@/lib/capi/settings/setting';
import type { GroupSettings } from '@/lib/capi/settings/values';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import { blocker, type Finding } from '@/lib/plan/finding';
import { overridesAfter, type Parent } from './inheritance';
import { parentOf } from './relatives';
import { AS_TEMPLATE } from './standing';
import { groupSubject } from '@/lib/features/groups/findings';

export function parentIn(scope: Scope, snapshot: ClusterSnapshot): Parent | undefined {
  return parentOf(scope, unsupportedSettings(scope, snapshot));
}

/** `after`, with what must follow: a record of its overrides, and no nodes in a group that becomes a template. */
export function withFamilyRules(
  before: GroupSettings,
  after: GroupSettings,
  parent: Parent | undefined,
): GroupSettings {
  if (after.useAsTemplateOnly && !before.useAsTemplateOnly) return { ...after, ...AS_TEMPLATE };
  return parent ? { ...after, overrides: overridesAfter(before, after, parent) } : after;
}

export function familyBlockers(scope: Scope, before: GroupSettings, after: GroupSettings): Finding[] {
  const { group, objects } = scope;
  const alone = !groupsOf(group.cluster, objects).some(
    (other) =>
      other.role !== 'control-plane' &&
      other.name !== group.name &&
      !other.object?.metadata.deletionTimestamp,
  );
  const subjects = [groupSubject(group)];
  const blockers: Finding[] = [];
  if (after.useAsTemplateOnly && !before.useAsTemplateOnly && alone)
    blockers.push(blocker('invalid/template-is-only-group', subjects, {}, { field: 'useAsTemplateOnly' }));
  if (after.overrides && !before.overrides && !parentOf(scope))
    blockers.push(blocker('invalid/nothing-to-inherit', subjects, {}, { field: 'overrides' }));
  return blockers;
}
