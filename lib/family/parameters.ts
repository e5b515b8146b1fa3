/** What `default` can hand down, cut into the pieces that a group inherits or overrides one by one. */
import { dequal as equal } from 'dequal';
import { DEFAULTS, type GroupSettings } from '@/lib/capi/settings/values';
import { fromPointer, isFields, toPointer, withValue, type Fields, type Path } from '@/lib/kube/path';
import { taintId, type Taint } from '@/lib/kube/taints';

/** The count, its range and the health check are each group's own. */
export const HANDED_DOWN = [
  'version',
  'strategy',
  'maxSurge',
  'maxUnavailable',
  'minReadySeconds',
  'nodeDrainTimeout',
  'nodeVolumeDetachTimeout',
  'nodeDeletionTimeout',
  'progressDeadlineSeconds',
  'revisionHistoryLimit',
  'failureDomain',
  'deleteOrder',
  'roles',
  'nodeLabels',
  'nodeAnnotations',
  'taints',
  'joinTaints',
  'startupScript',
  'template',
  'variables',
] as const;

export type HandedDown = (typeof HANDED_DOWN)[number];

/** A JSON pointer into the settings, in which a role or a taint is named rather than numbered: `/roles/gpu`. */
export type ParameterKey = string;

export const settingOf = (key: ParameterKey): HandedDown => fromPointer(key)[0] as HandedDown;

/** Whether one of the two lies within the other. */
export function overlaps(a: ParameterKey, b: ParameterKey): boolean {
  return `${a}/`.startsWith(`${b}/`) || `${b}/`.startsWith(`${a}/`);
}

const itemId = (item: string | Taint): string => (typeof item === 'string' ? item : taintId(item));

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
    HANDED_DOWN.flatMap((name): [ParameterKey, unknown][] => {
      const value = settings[name];
      if (Array.isArray(value)) return value.map((item) => [toPointer([name, itemId(item)]), item]);
      if (isFields(value)) return leaves(value, [name]);
      // A value that spells out Cluster API's default is no different from none.
      return [[toPointer([name]), value ?? (DEFAULTS as Partial<GroupSettings>)[name] ?? null]];
    }),
  );
}

export function differingParameters(one: GroupSettings, other: GroupSettings): ParameterKey[] {
  const [a, b] = [parametersOf(one), parametersOf(other)];
  return [...new Set([...a.keys(), ...b.keys()])].filter((key) => !equal(a.get(key), b.get(key)));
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
