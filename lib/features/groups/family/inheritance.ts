/** Which of a group's parameters follow `default`. The form and the planners share these rules. */
import { uniq } from 'es-toolkit';
import type { GroupSettings, SettingName } from '@/lib/capi/settings/values';
import { fromPointer } from '@/lib/base/path';
import {
  differingParameters,
  inheritanceLimitsOf,
  overlaps,
  settingOf,
  type ParameterKey,
} from './parameters';

/** `default`, as one other group sees it. */
export interface Parent {
  name: string;
  values: GroupSettings;
  sameProvider: boolean;
  /** Settings that one of the two groups cannot have, or that cannot be read. */
  unavailable: SettingName[];
}

/** Whether the parameter means the same in both groups, so that it can be inherited at all. */
export function applies(key: ParameterKey, { os }: GroupSettings, parent: Parent): boolean {
  const setting = settingOf(key);
  if (parent.unavailable.includes(setting)) return false;
  const { needsSameProvider, needsSameOs } = inheritanceLimitsOf(setting);
  if (needsSameProvider && !parent.sameProvider) return false;
  return os === parent.values.os || !needsSameOs?.(fromPointer(key).slice(1));
}

export function inherits(key: ParameterKey, settings: GroupSettings, parent: Parent): boolean {
  const { overrides } = settings;
  return !!overrides && applies(key, settings, parent) && !overrides.some((own) => overlaps(own, key));
}

/** The inherited parameters that do not have the value of `default`. */
export function driftOf(settings: GroupSettings, parent: Parent): ParameterKey[] {
  return differingParameters(settings, parent.values).filter((key) => inherits(key, settings, parent));
}

/**
 * The overrides once a group has gone from `before` to `after`. An edited parameter is overridden unless it now
 * equals that of `default`. One that starts to be inherited keeps its value, as an override where that differs.
 */
export function overridesAfter(before: GroupSettings, after: GroupSettings, parent: Parent): string[] | null {
  if (!after.overrides) return null;
  const edited = differingParameters(before, after);
  const differing = differingParameters(after, parent.values).filter((key) => applies(key, after, parent));
  const kept = after.overrides.filter((key) => !edited.includes(key) || differing.includes(key));
  const added = differing.filter((key) => edited.includes(key) || !inherits(key, before, parent));
  const all = uniq([...kept, ...added]);
  return all.length === after.overrides.length && kept.length === all.length ? after.overrides : all.sort();
}
