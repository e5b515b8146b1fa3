/** Finds `default` and its heirs among a cluster's groups. */
import { groupsOf, infrastructureRefOf, isDefaultGroup, isTopology } from '@/lib/capi/group';
import { readSettings, SETTINGS, type UnsupportedSettings } from '@/lib/capi/settings';
import type { Scope } from '@/lib/capi/settings/setting';
import type { SettingName } from '@/lib/capi/settings/values';
import { stringAt } from '@/lib/base/path';
import type { Parent } from './inheritance';
import { INHERITED_SETTINGS, inheritanceLimitsOf } from './parameters';

/** In a topology the worker class stands for the provider, since it decides what the variables mean. */
function providerOf({ group }: Scope): string | undefined {
  return isTopology(group) ? stringAt(group.home.classPart, ['class']) : infrastructureRefOf(group)?.kind;
}

/** `undefined` for a group that cannot inherit: `default` itself, one that is no worker, or where there is none. */
export function parentOf(scope: Scope, unsupported: UnsupportedSettings = {}): Parent | undefined {
  const { group, objects } = scope;
  const parent = groupsOf(group.cluster, objects).find(isDefaultGroup);
  if (!parent || group.role !== 'worker' || isDefaultGroup(group)) return undefined;
  const parentScope = { group: parent, objects };
  const isUnreadable = (name: SettingName): boolean =>
    [scope, parentScope].some((each) => inheritanceLimitsOf(name).isReadable?.(each) === false);
  return {
    name: parent.name,
    values: readSettings(parentScope),
    sameProvider: providerOf(scope) === providerOf(parentScope),
    unavailable: INHERITED_SETTINGS.filter((name) => isUnreadable(name) || unsupported[name]),
  };
}

/** The groups that inherit from this one. */
export function heirsOf({ group: parent, objects }: Scope): Scope[] {
  if (!isDefaultGroup(parent)) return [];
  return groupsOf(parent.cluster, objects)
    .filter((group) => !isDefaultGroup(group) && !group.object?.metadata.deletionTimestamp)
    .map((group) => ({ group, objects }))
    .filter((scope) => SETTINGS.overrides.read(scope));
}
