import { formatPath } from '@/lib/base/path';
import type { FieldProblem } from '@/lib/base/reading';
import { count } from '@/lib/base/text';
import type { FormNode } from './node';

/** For a problem that is shown away from its field. */
export function describeProblem({ path, message }: FieldProblem): string {
  return path.length > 0 ? `${formatPath(path)}: ${message}` : message;
}

export function nameOf({ path }: FormNode): string {
  return String(path.at(-1) ?? '');
}

/** Shown in an empty field. Absent, null and `""` look alike, but a provider may tell them apart. */
export function placeholderOf({ value, schema }: FormNode): string {
  if (value === '') return 'Empty text';
  if (value === null) return 'null';
  return schema.default === undefined || typeof schema.default === 'object'
    ? 'Not set'
    : `Default: ${String(schema.default)}`;
}

/** The schema's description, without the field's own name, with which Go comments start. */
export function helpOf(node: FormNode): string {
  const text = (node.schema.description ?? '').replace(/\s+/g, ' ').trim();
  const [opening = '', firstWord] = /^(\w+) (?:is |are )?/.exec(text) ?? [];
  const rest = firstWord?.toLowerCase() === nameOf(node).toLowerCase() ? text.slice(opening.length) : text;
  const required = node.required && node.schema.default === undefined;
  return `${required ? 'Required. ' : ''}${rest.charAt(0).toUpperCase()}${rest.slice(1)}`.trim();
}

/** What a closed section holds. */
export function contentsOf({ value, required }: FormNode): string {
  if (value === undefined) return required ? 'required' : 'not set';
  if (typeof value !== 'object' || value === null) return String(value);
  const { length } = Object.keys(value);
  if (length === 0) return 'empty';
  return Array.isArray(value) ? count(length, 'item') : Object.keys(value).join(', ');
}
