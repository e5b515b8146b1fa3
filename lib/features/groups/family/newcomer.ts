/** What a new group takes from the group that it starts from, and what it must bring itself. */
import { isDefaultGroup, type Group } from '@/lib/capi/group';
import { SETTINGS } from '@/lib/capi/settings';
import type { GroupSettings } from '@/lib/capi/settings/values';
import { warning, type Finding } from '@/lib/plan/finding';
import { applies, type Parent } from './inheritance';
import { differingParameters, settingOf, takeParameters } from './parameters';
import type { KubeObject } from '@/lib/kube/object';
import { groupSubject } from '@/lib/features/groups/findings';

/** The settings of a new group before any edit, given those that were copied from `source`. */
export function startingSettings(
  copied: GroupSettings,
  source: Group | undefined,
  objects: KubeObject[],
  parent: Parent | undefined,
): GroupSettings {
  if (!source || !parent) return copied;
  if (!isDefaultGroup(source))
    return { ...copied, overrides: SETTINGS.overrides.read({ group: source, objects }) };
  const failureDomain = parent.sameProvider ? copied.failureDomain : null;
  return { ...copied, overrides: [], autoscaling: null, replicas: 1, failureDomain };
}

/** A script or a command that was copied from a group of another OS would not run. */
export function withoutOtherOs(start: GroupSettings, after: GroupSettings): GroupSettings {
  if (start.os === after.os) return after;
  const bare = { ...after, startupScript: '', nodeAnnotations: {} };
  const source: Parent = { name: '', values: start, sameProvider: true, unavailable: [] };
  const edited = differingParameters(start, after);
  const foreign = differingParameters(after, bare).filter(
    (key) => !edited.includes(key) && !applies(key, after, source),
  );
  return takeParameters(after, bare, foreign);
}

export function otherOsWarnings(group: Group, start: GroupSettings, after: GroupSettings): Finding[] {
  if (start.os === after.os) return [];
  const source: Parent = { name: '', values: start, sameProvider: true, unavailable: [] };
  const hasOwnImage = differingParameters(start, after).some(
    (key) => ['template', 'variables'].includes(settingOf(key)) && !applies(key, after, source),
  );
  return [warning('other-os', [groupSubject(group)], { from: start.os, to: after.os, hasOwnImage })];
}
