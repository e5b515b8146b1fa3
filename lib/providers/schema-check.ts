/** What the API server would refuse, found while typing. CEL rules are left to its dry run. */
import { isFields, type Fields, type Path } from '@/lib/base/path';
import { schemaAt, type Schema } from '@/lib/kube/schema';
import type { FieldProblem } from '@/lib/base/reading';
import { count } from '@/lib/base/text';
import { problemIf } from './rules';

const TYPES: Record<NonNullable<Schema['type']>, { noun: string; test: (value: unknown) => boolean }> = {
  object: { noun: 'a set of fields', test: isFields },
  array: { noun: 'a list', test: Array.isArray },
  string: { noun: 'text', test: (value) => typeof value === 'string' },
  integer: { noun: 'a whole number', test: Number.isInteger },
  number: { noun: 'a number', test: Number.isFinite },
  boolean: { noun: 'true or false', test: (value) => typeof value === 'boolean' },
};

export function hasType({ type }: Schema, value: unknown): boolean {
  return type === undefined || TYPES[type].test(value);
}

/** controller-gen puts an enum inside `allOf` when both a field and its type declare one. */
export function choicesOf(schema: Schema): unknown[] | undefined {
  return schema.enum ?? schema.allOf?.find((part) => part.enum)?.enum;
}

function rangeProblem(value: number, schema: Schema): string | undefined {
  const { minimum = -Infinity, maximum = Infinity, exclusiveMinimum, exclusiveMaximum } = schema;
  if (exclusiveMinimum && value <= minimum) return `Must be more than ${minimum}.`;
  if (exclusiveMaximum && value >= maximum) return `Must be less than ${maximum}.`;
  if (value < minimum) return `Must be at least ${minimum}.`;
  return value > maximum ? `Must be at most ${maximum}.` : undefined;
}

function countProblem(amount: number, noun: string, least = 0, most = Infinity): string | undefined {
  if (amount < least) return `Needs at least ${count(least, noun)}.`;
  return amount > most ? `Takes at most ${count(most, noun)}.` : undefined;
}

function ownProblem(schema: Schema, value: unknown): string | undefined {
  if (schema.type && !hasType(schema, value)) return `Must be ${TYPES[schema.type].noun}.`;
  if (typeof value === 'object') {
    if (Array.isArray(value)) return countProblem(value.length, 'item', schema.minItems, schema.maxItems);
    const { length } = Object.keys({ ...value });
    // The API server fills in defaults before it counts.
    const defaulted = Object.values(schema.properties ?? {}).some((field) => field.default !== undefined);
    return countProblem(length, 'field', defaulted ? 0 : schema.minProperties, schema.maxProperties);
  }
  const choices = choicesOf(schema);
  if (choices && !choices.includes(value))
    return `Choose one of ${choices.map((choice) => JSON.stringify(choice)).join(', ')}.`;
  if (typeof value === 'number') return rangeProblem(value, schema);
  if (typeof value !== 'string') return undefined;
  return countProblem([...value].length, 'character', schema.minLength, schema.maxLength);
}

function fieldProblems(schema: Schema, value: Fields, path: Path): FieldProblem[] {
  const missing = (schema.required ?? []).filter((key) => {
    const field = schemaAt(schema, [key]);
    return (
      field?.default === undefined && (value[key] === undefined || (value[key] === null && !field?.nullable))
    );
  });
  return [
    ...missing.map((key): FieldProblem => ({ path: [...path, key], message: 'Required.', code: 'required' })),
    ...Object.entries(value).flatMap(([key, child]) => {
      const field = schemaAt(schema, [key]);
      if (field) return checkAgainstSchema(field, child, [...path, key]);
      return [{ path: [...path, key], message: "This cluster's schema has no such field. Remove it." }];
    }),
  ];
}

export function checkAgainstSchema(schema: Schema, value: unknown, path: Path = []): FieldProblem[] {
  // The API server drops a null that the schema does not allow.
  if (value === undefined || value === null) return [];
  const message = ownProblem(schema, value);
  const own = problemIf(message !== undefined, path, message ?? '');
  if (!hasType(schema, value)) return own;
  if (isFields(value)) return [...own, ...fieldProblems(schema, value, path)];
  const { items } = schema;
  if (!items || !Array.isArray(value)) return own;
  return [...own, ...value.flatMap((item, index) => checkAgainstSchema(items, item, [...path, index]))];
}
