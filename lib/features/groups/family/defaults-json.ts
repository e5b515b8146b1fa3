/** The JSON view of what `default` hands down. */
import {
  EMPTY_SETTINGS,
  groupSettingsSchema,
  pickSettings,
  type GroupSettings,
  type SettingName,
} from '@/lib/capi/settings/values';
import { formatPath, isFields, type Path } from '@/lib/base/path';
import { parseYaml } from '@/lib/base/yaml';
import { difference } from 'es-toolkit';
import { KUBELET_SETTING_NAMES } from '@/lib/capi/settings/descriptors/kubelet';
import { INHERITED_SETTINGS } from './parameters';

export const IN_DEFAULTS_JSON: SettingName[] = [
  'useAsTemplateOnly',
  'os',
  ...difference(INHERITED_SETTINGS, KUBELET_SETTING_NAMES),
];

function isUnset(value: unknown): boolean {
  return value === null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0);
}

export function formatDefaults(settings: GroupSettings, names: SettingName[]): string {
  const entries = Object.entries(pickSettings(settings, names)).filter(([, value]) => !isUnset(value));
  return JSON.stringify(Object.fromEntries(entries), null, 2);
}

const spelling = (key: string): string => key.toLowerCase().replace(/[-_ ]/g, '');

function keyProblem(key: string, names: SettingName[]): string {
  const meant = IN_DEFAULTS_JSON.find((name) => spelling(name) === spelling(key));
  if (meant === key) return `${key} cannot be set for this group. Remove it.`;
  if (meant) return `${key} is unknown. Did you mean ${meant}? Letter case matters.`;
  if (['replicas', 'autoscaling'].includes(spelling(key)))
    return `${key}: the count is never inherited. Remove it.`;
  return `${key} is unknown. Use one of ${names.join(', ')}.`;
}

/** What the text leaves out is cleared. `names` are the settings that this group can have. */
export function readDefaults(
  text: string,
  names: SettingName[],
): { value: Partial<GroupSettings> } | { problem: string } {
  const parsed = parseYaml(text);
  if ('problem' in parsed) return { problem: `Line ${parsed.problem.line}: ${parsed.problem.message}` };
  const { value } = parsed;
  if (!isFields(value)) return { problem: 'Give one JSON object, such as { "useAsTemplateOnly": true }.' };
  const stranger = Object.keys(value).find((key) => !(names as string[]).includes(key));
  if (stranger !== undefined) return { problem: keyProblem(stranger, names) };

  const whole = Object.fromEntries(names.map((name) => [name, value[name] ?? EMPTY_SETTINGS[name]]));
  const { data, error } = groupSettingsSchema.partial().safeParse(whole);
  return data
    ? { value: data }
    : {
        problem: error.issues
          .map(({ path, message }) => `${formatPath(path as Path)}: ${message}.`)
          .join(' '),
      };
}
