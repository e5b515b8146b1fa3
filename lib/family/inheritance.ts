/** Which of a group's parameters follow `default`. The form and the planners share these rules. */
import { propagates } from '@/lib/capi/settings/node-metadata';
import type { GroupSettings } from '@/lib/capi/settings/values';
import { fromPointer } from '@/lib/kube/path';
import { differingParameters, overlaps, settingOf, type HandedDown, type ParameterKey } from './parameters';

/** `default`, as one other group sees it. */
export interface Parent {
  name: string;
  values: GroupSettings;
  sameProvider: boolean;
  /** Settings that one of the two groups cannot have, or that cannot be read. */
  unavailable: HandedDown[];
}

/** A version is of no use without the image that holds it, and a zone belongs to its provider. */
const OF_A_PROVIDER: HandedDown[] = ['template', 'variables', 'failureDomain', 'version'];
const OF_AN_OS: HandedDown[] = ['startupScript', 'version'];
const NAMES_AN_IMAGE = /image|^(ami|template|catalog|os|guest_?os)$/i;

function dependsOnOs(key: ParameterKey): boolean {
  const [setting, [, ...rest]] = [settingOf(key), fromPointer(key)];
  // Other annotations are set by a shell command.
  if (setting === 'nodeAnnotations') return !propagates('annotations', rest[0] ?? '');
  if (setting === 'template' || setting === 'variables')
    return rest.some((name) => NAMES_AN_IMAGE.test(name));
  return OF_AN_OS.includes(setting);
}

/** Whether the parameter means the same in both groups, so that it can be inherited at all. */
export function applies(key: ParameterKey, { os }: GroupSettings, parent: Parent): boolean {
  const setting = settingOf(key);
  if (parent.unavailable.includes(setting)) return false;
  if (!parent.sameProvider && OF_A_PROVIDER.includes(setting)) return false;
  return os === parent.values.os || !dependsOnOs(key);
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
  const all = [...new Set([...kept, ...added])];
  return all.length === after.overrides.length && kept.length === all.length ? after.overrides : all.sort();
}
