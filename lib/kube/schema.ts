import { isFields, valueAt, type Path } from '@/lib/base/path';

/** The structural OpenAPI v3 schema of a kind, with every `$ref` resolved. */
export interface Schema {
  type?: 'object' | 'array' | 'string' | 'integer' | 'number' | 'boolean';
  description?: string;
  format?: string;
  default?: unknown;
  enum?: unknown[];
  nullable?: boolean;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  minProperties?: number;
  maxProperties?: number;
  items?: Schema;
  minItems?: number;
  maxItems?: number;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: boolean;
  exclusiveMaximum?: boolean;
  minLength?: number;
  maxLength?: number;
  pattern?: string;
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  'x-kubernetes-int-or-string'?: boolean;
  'x-kubernetes-preserve-unknown-fields'?: boolean;
  'x-kubernetes-list-type'?: 'atomic' | 'set' | 'map';
  'x-kubernetes-list-map-keys'?: string[];
  'x-kubernetes-validations'?: { rule: string; message?: string }[];
}

/** The schema of the field at `path`, or `undefined` when an object of this schema cannot store it. */
export function schemaAt(schema: Schema | undefined, [key, ...rest]: Path): Schema | undefined {
  if (!schema || key === undefined) return schema;
  if (typeof key === 'number') return schemaAt(schema.items, rest);
  const { properties = {}, additionalProperties } = schema;
  if (Object.hasOwn(properties, key)) return schemaAt(properties[key], rest);
  if (typeof additionalProperties === 'object') return schemaAt(additionalProperties, rest);
  const open = additionalProperties === true || schema['x-kubernetes-preserve-unknown-fields'];
  return open ? { 'x-kubernetes-preserve-unknown-fields': true } : undefined;
}

/** The value with its schema's defaults, as the API server fills them in: only inside objects that are there. */
export function withDefaults(value: unknown, schema: Schema | undefined): unknown {
  const given =
    value === undefined || (value === null && !schema?.nullable) ? (schema?.default ?? value) : value;
  if (!schema) return given;
  if (Array.isArray(given)) return given.map((item) => withDefaults(item, schema.items));
  if (!isFields(given)) return given;
  const entries = Object.keys({ ...given, ...schema.properties }).map((key): [string, unknown] => [
    key,
    withDefaults(valueAt(given, [key]), schemaAt(schema, [key])),
  ]);
  return Object.fromEntries(entries.filter(([, each]) => each !== undefined));
}
