/** A group's settings in one vocabulary for every API version. `null` is "not set"; times are in seconds. */
import { mapValues, pick, pickBy } from 'es-toolkit';
import { z } from 'zod';
import type { SettingDescriptor } from './descriptor';
import { FAMILY_SETTINGS } from './descriptors/family';
import { KUBELET_SETTINGS } from './descriptors/kubelet';
import { MACHINE_SETTINGS } from './descriptors/machines';
import { NODE_SETTINGS } from './descriptors/nodes';
import { CONTROL_PLANE_REMEDIATION_SETTINGS, HEALTH_CHECK_SETTINGS } from './descriptors/remediation';
import { ROLLOUT_SETTINGS } from './descriptors/rollout';
import { SCALING_SETTINGS } from './descriptors/scaling';

export * from './value-types';

/** Edits are written, and listed in a review, in this order. */
const DESCRIPTORS = {
  ...SCALING_SETTINGS,
  ...ROLLOUT_SETTINGS,
  ...CONTROL_PLANE_REMEDIATION_SETTINGS,
  ...NODE_SETTINGS,
  ...KUBELET_SETTINGS,
  ...MACHINE_SETTINGS,
  ...HEALTH_CHECK_SETTINGS,
  ...FAMILY_SETTINGS,
};

type Descriptors = typeof DESCRIPTORS;

export type SettingName = keyof Descriptors;
export type GroupSettings = { [Name in SettingName]: Descriptors[Name]['empty'] };

/** The settings as a form holds them. */
export type SettingInputs = { [Name in SettingName]: ReturnType<Descriptors[Name]['field']['toInput']> };

/** This type also proves that the other settings that a check reads exist, with the types that it expects. */
export const SETTINGS: {
  [Name in SettingName]: SettingDescriptor<GroupSettings[Name], SettingInputs[Name], GroupSettings>;
} = DESCRIPTORS;

export const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[];

export const groupSettingsSchema = z.object(
  mapValues(SETTINGS, ({ schema }) => schema) as { [Name in SettingName]: z.ZodType<GroupSettings[Name]> },
);

/** The settings of a group in which nothing is set. */
export const EMPTY_SETTINGS = mapValues(SETTINGS, ({ empty }) => empty) as GroupSettings;

type Defaults = {
  [
    Name in SettingName as Descriptors[Name]['default'] extends undefined ? never : Name
  ]: Descriptors[Name]['default'];
};

/** What holds where a value is `null`, for the settings that have a default. */
export const DEFAULTS = pickBy(
  mapValues(SETTINGS, (setting) => setting.default),
  (value) => value !== undefined,
) as Defaults;

export function pickSettings(settings: GroupSettings, names: SettingName[]): Partial<GroupSettings> {
  return pick(settings, names);
}
