/** A group's settings as the form holds them: mostly as text, the way they show on screen. */
import { mapValues } from 'es-toolkit';
import {
  SETTINGS,
  type GroupSettings,
  type SettingInputs,
  type SettingName,
} from '@/lib/capi/settings/values';

/** The settings whose field holds free text. */
export type TextSetting = {
  [Name in SettingName]: string extends SettingInputs[Name] ? Name : never;
}[SettingName];

export interface FormValues extends SettingInputs {
  name: string;
  method: 'Manual' | 'Automatic';
  allowFewerThanTwo: boolean;
  capacity: { cpus: string; memory: string; gpus: string };
  /** By schema-driven form, how many of its fields hold text that cannot be stored yet. */
  unstorable: number[];
  /** Why the text in the JSON view cannot be taken over. */
  unreadableJson?: string;
}

function inputOf<Name extends SettingName>(name: Name, value: GroupSettings[Name]): SettingInputs[Name] {
  return SETTINGS[name].field.toInput(value);
}

/** The default of a text field, as its placeholder. */
export function placeholderOf(name: TextSetting): string {
  return inputOf(name, SETTINGS[name].default ?? SETTINGS[name].empty);
}

export function toFormValues(settings: GroupSettings, name: string): FormValues {
  const { autoscaling, replicas } = settings;
  const count = replicas ?? 2;
  // The range on offer holds today's count, so that switching to it changes nothing by accident.
  const offered = { min: Math.min(count, 2), max: Math.max(count, 2) };
  return {
    ...(mapValues(SETTINGS, (_, setting) => inputOf(setting, settings[setting])) as SettingInputs),
    name,
    method: autoscaling ? 'Automatic' : 'Manual',
    autoscaling: inputOf('autoscaling', autoscaling ?? offered),
    allowFewerThanTwo: (autoscaling?.min ?? count) < 2,
    capacity: { cpus: '', memory: '', gpus: '' },
    unstorable: [],
  };
}
