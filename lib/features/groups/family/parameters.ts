/** What `default` can hand down, cut into the pieces that a group inherits or overrides one by one. */
import { dequal as equal } from 'dequal';
import { uniq } from 'es-toolkit';
import type { InheritanceLimits } from '@/lib/capi/settings/descriptor';
import { SETTING_NAMES, SETTINGS, type GroupSettings, type SettingName } from '@/lib/capi/settings/values';
import { fromPointer, isFields, toPointer, withValue, type Fields, type Path } from '@/lib/base/path';
import { taintId, type Taint } from '@/lib/kube/taints';

export const INHERITED_SETTINGS = SETTING_NAMES.filter((name) => SETTINGS[name].inherited);

/** A JSON pointer into the settings, in which a role or a taint is named rather than numbered: `/roles/gpu`. */
export type ParameterKey = string;

export const settingOf = (key: ParameterKey): SettingName => fromPointer(key)[0] as SettingName;

export function inheritanceLimitsOf(name: SettingName): InheritanceLimits {
  const { inherited } = SETTINGS[name];
  return typeof inherited === 'boolean' ? {} : inherited;
}

/** Whether one of the two lies within the other. */
export function overlaps(a: ParameterKey, b: ParameterKey): boolean {
  return `${a}/`.startsWith(`${b}/`) || `${b}/`.startsWith(`${a}/`);
}

/** The items of a list need names, so that each can be inherited by itself. */
function itemId(item: string | Taint | { name: string }): string {
  if (typeof item === 'string') return item;
  return 'name' in item ? item.name : taintId(item);
}

/** A list inside a template is one parameter, since its items have no names. */
function leaves(fields: Fields, path: Path): [ParameterKey, unknown][] {
  return Object.entries(fields).flatMap(([key, value]): [ParameterKey, unknown][] =>
    isFields(value) && Object.keys(value).length > 0
      ? leaves(value, [...path, key])
      : [[toPointer([...path, key]), value]],
  );
}

function parametersOf(settings: GroupSettings): Map<ParameterKey, unknown> {
  return new Map(
    INHERITED_SETTINGS.flatMap((name): [ParameterKey, unknown][] => {
      const value = settings[name];
      if (Array.isArray(value)) return value.map((item) => [toPointer([name, itemId(item)]), item]);
      if (isFields(value)) return leaves(value, [name]);
      // A value that spells out Cluster API's default is no different from none.
      return [[toPointer([name]), value ?? SETTINGS[name].default ?? null]];
    }),
  );
}

export function differingParameters(one: GroupSettings, other: GroupSettings): ParameterKey[] {
  const [a, b] = [parametersOf(one), parametersOf(other)];
  return uniq([...a.keys(), ...b.keys()]).filter((key) => !equal(a.get(key), b.get(key)));
}

function withParameter(
  settings: GroupSettings,
  key: ParameterKey,
  value: unknown,
  source: GroupSettings,
): GroupSettings {
  const [name, [, ...rest]] = [settingOf(key), fromPointer(key)];
  const current = settings[name];
  if (!Array.isArray(current)) {
    return { ...settings, [name]: isFields(current) ? withValue(current, rest, value) : source[name] };
  }
  const list: unknown[] = current;
  const index = current.findIndex((item) => itemId(item) === rest[0]);
  const next = list.toSpliced(index < 0 ? list.length : index, 1, ...(value === undefined ? [] : [value]));
  return { ...settings, [name]: name === 'roles' ? next.sort() : next };
}

/** `settings`, with these parameters as `source` has them. */
export function takeParameters(
  settings: GroupSettings,
  source: GroupSettings,
  keys: ParameterKey[],
): GroupSettings {
  const values = parametersOf(source);
  const differing = differingParameters(settings, source);
  // Removals first: `{}` may make way for a field inside it.
  return keys
    .filter((key) => differing.includes(key))
    .sort((a, b) => Number(values.has(a)) - Number(values.has(b)))
    .reduce((result, key) => withParameter(result, key, values.get(key), source), settings);
}
