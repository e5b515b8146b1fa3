/** More people may read ConfigMaps than Clusters, so a variable that could be a secret or a script is not recorded. */
import type { Blueprint } from '@/lib/capi/blueprint';
import type { Fields } from '@/lib/base/path';

const SENSITIVE_NAME =
  /pass|pwd|secret|token|key|cred|auth|cert|licen[sc]e|script|command|cmd|content|user.?data|cloud.?init/i;
/** Names, sizes and paths, on one short line. A URL's password brings an "@", and a shell command mostly more. */
const PLAIN_TEXT = /^[\p{L}\p{N} ._:/+()-]{0,200}$/u;

export function isHarmless(name: string, value: unknown): boolean {
  if (SENSITIVE_NAME.test(name)) return false;
  if (typeof value === 'string') return PLAIN_TEXT.test(value);
  if (typeof value !== 'object' || value === null) return true;
  // In a pair such as `{ name: 'password', value: … }` the name to judge is itself a value.
  const isPair = 'value' in value && 'name' in value;
  if (isPair && SENSITIVE_NAME.test(String(value.name))) return false;
  return Object.entries(value).every(([key, item]) => isHarmless(key, item));
}

export function withoutSecrets(blueprint: Blueprint): Blueprint {
  const entries = Object.entries(blueprint.variables ?? {});
  const withheld = entries.filter(([name, value]) => !isHarmless(name, value)).map(([name]) => name);
  if (withheld.length === 0) return blueprint;
  const variables = Object.fromEntries(entries.filter(([name]) => !withheld.includes(name)));
  return { ...blueprint, variables, withheld };
}

/** The variables to return to. Those that the record lacks stay as they are in `current`. */
export function restoredVariables({ variables, withheld = [] }: Blueprint, current: Fields): Fields {
  if (!variables) return current;
  return {
    ...variables,
    ...Object.fromEntries(Object.entries(current).filter(([name]) => withheld.includes(name))),
  };
}
