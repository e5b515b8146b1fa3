// Compares the shape of an answer with that of a release. A path is written as `items[].workers.ready`.
import type { FieldTypes } from './releases';

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Every value at a path. A field that its object lacks gives `undefined`, and nothing is below a null. */
export function valuesAt(answer: unknown, path: string): unknown[] {
  let values = [answer];
  for (const step of path.match(/\[\]|[^.[]+/g) ?? [])
    values =
      step === '[]' ? values.filter(Array.isArray).flat() : values.filter(isObject).map((each) => each[step]);
  return values;
}

function typeOf(value: unknown): string {
  if (value === undefined) return 'missing';
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}

export const typesAt = (answer: unknown, path: string): string[] =>
  [...new Set(valuesAt(answer, path).map(typeOf))].sort();

/** What would break a program that was written against the release. New fields break nothing. */
export function brokenFields(answer: unknown, released: FieldTypes): string[] {
  return Object.entries(released).flatMap(([path, before]) => {
    const now = typesAt(answer, path);
    const hasNewType = now.some((type) => !before.includes(type));
    const lostType = before.some((type) => !['missing', 'null'].includes(type) && !now.includes(type));
    return hasNewType || lostType
      ? `${path} was ${before.join(' or ')}, and is ${now.join(' or ') || 'gone'}`
      : [];
  });
}
