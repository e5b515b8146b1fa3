import { isFields } from './path';

/** Any value on one line, without the quotes and braces of JSON. */
export function plainValue(value: unknown): string {
  if (value === undefined || value === null) return 'not set';
  if (typeof value !== 'object') return value === '' ? '(empty)' : String(value);
  const nested = (item: unknown): string =>
    typeof item === 'object' && item !== null ? `(${plainValue(item)})` : plainValue(item);
  const parts = isFields(value)
    ? Object.entries(value).map(([key, item]) => `${key}: ${nested(item)}`)
    : Object.values(value).map(nested);
  return parts.join(', ') || 'none';
}
