/** What the family makes of an edit to one group, and what it refuses. */
import { groupsOf } from '@/lib/capi/group';
import { unsupportedSettings } from '@/lib/capi/settings';
import type { Scope } from '@/lib/capi/settings/setting';
import type { GroupSettings } from '@/lib/capi/settings/values';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import type { Finding } from '@/lib/changes/plan';
import { overridesAfter, type Parent } from '@/lib/family/inheritance';
import { parentOf } from '@/lib/family/relatives';
import { AS_TEMPLATE } from '@/lib/family/standing';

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
  const problems = {
    useAsTemplateOnly:
      after.useAsTemplateOnly &&
      !before.useAsTemplateOnly &&
      alone &&
      `${group.name} is the only worker group, so pods would have nowhere to run. Add another first.`,
    overrides:
      after.overrides &&
      !before.overrides &&
      !parentOf(scope) &&
      'Only another worker group can inherit from default, and only while default exists.',
  };
  return Object.entries(problems).flatMap(([field, message]) =>
    message ? { kind: 'invalid', field, message } : [],
  );
}
