// A few words in which to write OpenAPI schemas.

export interface Schema {
  type?: string;
  description?: string;
  properties?: Properties;
  required?: string[];
  items?: Schema;
  enum?: string[];
  format?: string;
  minLength?: number;
  minItems?: number;
  minProperties?: number;
  [keyword: string]: unknown;
}

export type Properties = Record<string, Schema>;

export const text = (description: string, more?: Schema): Schema => ({
  type: 'string',
  description,
  ...more,
});

export const choice = (description: string, values: string[]): Schema => text(description, { enum: values });

export const time = (description: string): Schema => text(description, { format: 'date-time' });

export const flag = (description: string): Schema => ({ type: 'boolean', description });

export const integer = (description: string, more?: Schema): Schema => ({
  type: 'integer',
  format: 'int32',
  description,
  ...more,
});

export const intOrString = (description: string): Schema => ({
  description,
  anyOf: [{ type: 'integer' }, { type: 'string' }],
  'x-kubernetes-int-or-string': true,
});

export const anything = (description: string): Schema => ({
  description,
  'x-kubernetes-preserve-unknown-fields': true,
});

export const object = (description: string, properties: Properties, required?: string[]): Schema => ({
  type: 'object',
  description,
  properties,
  required,
});

/** An object that also keeps the fields which the sandbox does not describe. */
export const openObject = (description: string, properties?: Properties): Schema => ({
  ...anything(description),
  type: 'object',
  properties,
});

export const stringMap = (description: string): Schema => ({
  type: 'object',
  description,
  additionalProperties: { type: 'string' },
});

export const list = (description: string, items: Schema, more?: Schema): Schema => ({
  type: 'array',
  description,
  items,
  ...more,
});

export const strings = (description: string): Schema => list(description, { type: 'string' });

export const keyedBy = (...keys: string[]): Schema => ({
  'x-kubernetes-list-type': 'map',
  'x-kubernetes-list-map-keys': keys,
});

/** A list of objects of which only the key is described. */
export const openList = (description: string, key: string): Schema =>
  list(
    description,
    { ...openObject('An entry.', { [key]: text('Its name.') }), required: [key] },
    keyedBy(key),
  );

/** Exempts a schema, though not its children, from `refuseEmpty`. */
export function mayBeEmpty(schema: Schema): Schema {
  const keyword = { string: 'minLength', array: 'minItems' }[schema.type ?? ''] ?? 'minProperties';
  return { ...schema, [keyword]: 0 };
}

/** The convention of v1beta2: a key is left out, never given an empty string, list or object. */
export function refuseEmpty(schema: Schema): Schema {
  const { type, properties, items } = schema;
  if (type === 'string') return schema.enum || schema.format ? schema : { minLength: 1, ...schema };
  if (items) return { minItems: 1, ...schema, items: refuseEmpty(items) };
  if (!properties) return schema;
  const children = Object.entries(properties).map(([name, child]) => [name, refuseEmpty(child)] as const);
  return {
    ...(!schema.required && { minProperties: 1 }),
    ...schema,
    properties: Object.fromEntries(children),
  };
}
