import type { GroupKind } from '@/lib/kube/object';
import { valueAt, type Fields } from '@/lib/base/path';
import type { Schema } from '@/lib/kube/schema';
import type { FieldProblem } from '@/lib/base/reading';
import { keyParameters } from './parameters';
import { providerOf } from './registry';
import { problemIf } from './rules';
import { checkAgainstSchema } from './schema-check';
import type { TemplateWarning } from './warnings';

/** Why a template with this `spec.template.spec` would be refused, or could not make a machine. */
export function checkTemplateSpec(kind: GroupKind, spec: Fields, schema: Schema): FieldProblem[] {
  const provider = providerOf(kind);
  return [
    ...checkAgainstSchema(schema, spec),
    ...(provider?.controllerFields ?? []).flatMap((path) =>
      problemIf(
        Boolean(valueAt(spec, path)),
        path,
        'The provider sets this on each machine. Remove it from the template.',
      ),
    ),
    ...keyParameters(kind, schema, spec).flatMap(({ role, storedAs, path }) => {
      const value = valueAt(spec, path);
      const isAmount = role === 'cpus' || storedAs !== undefined;
      return problemIf(isAmount && typeof value === 'number' && value < 0, path, 'Cannot be negative.');
    }),
    ...(provider?.problems?.(spec) ?? []),
  ];
}

/** What the provider accepts, but will not do as it reads. */
export function templateWarnings(kind: GroupKind, spec: Fields): TemplateWarning[] {
  return providerOf(kind)?.warnings?.(spec) ?? [];
}
