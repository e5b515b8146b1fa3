import type { GroupKind } from '@/lib/kube/object';
import { valueAt, type Fields, type Path } from '@/lib/base/path';
import { schemaAt, type Schema } from '@/lib/kube/schema';
import type { Parameter } from './provider';
import { providerOf } from './registry';

/** A parameter at the path where this cluster's schema keeps it. */
export interface KeyParameter extends Parameter {
  path: Path;
  schema: Schema;
}

/** A path can hold another thing in another version: OpenStack's `flavor` went from a name to an object. */
function canHold({ role, storedAs }: Parameter, { type }: Schema): boolean {
  if (storedAs === 'quantity') return type === undefined || type === 'string';
  if (storedAs || role === 'cpus') return type === 'integer' || type === 'number';
  if (role === 'image' && type === 'integer') return true;
  return role === undefined || type === 'string';
}

/** The key parameters that the live schema has. Of several paths, the first that one of `specs` uses wins. */
export function keyParameters(kind: GroupKind, schema: Schema, ...specs: Fields[]): KeyParameter[] {
  return (providerOf(kind)?.parameters ?? []).flatMap((parameter) => {
    const candidates = parameter.paths.flatMap((path) => {
      const field = schemaAt(schema, path);
      // A schema that accepts any field is no evidence that the provider reads this one.
      const declared = field && (field.type ?? field.anyOf ?? field['x-kubernetes-int-or-string']);
      return declared && canHold(parameter, field) ? [{ ...parameter, path, schema: field }] : [];
    });
    const inUse = specs.flatMap((spec) => candidates.filter(({ path }) => valueAt(spec, path) !== undefined));
    return inUse[0] ?? candidates[0] ?? [];
  });
}

export function imagePath(kind: GroupKind, schema: Schema, spec: Fields): Path | undefined {
  return keyParameters(kind, schema, spec).find(({ role }) => role === 'image')?.path;
}
