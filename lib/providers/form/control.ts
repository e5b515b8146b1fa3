/** Which control edits a node, and what it holds. */
import { fieldsAt, listAt, valueAt, type Path } from '@/lib/base/path';
import type { Schema } from '@/lib/kube/schema';
import type { Parameter } from '@/lib/providers/provider';
import { choicesOf, hasType } from '@/lib/providers/schema-check';
import { sizeCodec } from '@/lib/providers/size';
import { choiceCodec, isIntOrString, scalarCodec, yamlCodec, type Codec } from './codec';
import { nodeAt, rowNode, type FormNode } from './node';

export type Control =
  | { type: 'text'; codec: Codec }
  | { type: 'yaml'; codec: Codec }
  | { type: 'choice'; codec: Codec; choices: unknown[] }
  | { type: 'object' | 'union' | 'list' | 'map' };

/** An object that takes one of its fields: by `maxProperties`, or by a `oneOf` that requires each in turn. */
function isUnion({ properties = {}, maxProperties, oneOf }: Schema): boolean {
  const alternatives = oneOf?.map(({ required }) => required?.join());
  return (
    maxProperties === 1 ||
    (alternatives !== undefined && Object.keys(properties).every((key) => alternatives.includes(key)))
  );
}

const keysOf = (value: unknown): string[] => Object.keys(fieldsAt(value, []) ?? {});

/** YAML stands in wherever no other control could show the value in full. */
export function controlOf({ schema, value }: FormNode): Control {
  const yaml: Control = { type: 'yaml', codec: yamlCodec };
  if (isIntOrString(schema))
    return value instanceof Object ? yaml : { type: 'text', codec: scalarCodec(schema) };
  if (schema.type === undefined) return yaml;
  if (value !== undefined && value !== null && !hasType(schema, value)) return yaml;
  if (schema.type === 'array') return schema.items ? { type: 'list' } : yaml;
  if (schema.type === 'object') {
    if (schema.properties) return { type: isUnion(schema) && keysOf(value).length <= 1 ? 'union' : 'object' };
    return typeof schema.additionalProperties === 'object' ? { type: 'map' } : yaml;
  }
  const choices = choicesOf(schema) ?? (schema.type === 'boolean' ? [true, false] : undefined);
  if (!choices) return { type: 'text', codec: scalarCodec(schema) };
  // The current value is always on offer, even when the schema no longer lists it.
  const offered = [...new Set([...choices, value])].filter(
    (choice) => choice !== undefined && choice !== null,
  );
  return { type: 'choice', codec: choiceCodec, choices: offered };
}

/** Whether the control fits on one line, and so into one column. */
export function isInline(node: FormNode): boolean {
  return ['text', 'choice'].includes(controlOf(node).type);
}

/** A list's or a map's rows, or an object's fields: those of the schema, and any others that it has. */
export function childrenOf(node: FormNode): FormNode[] {
  const { type } = controlOf(node);
  if (type === 'list') return listAt(node.value, []).map((_, index) => rowNode(node, index));
  if (type === 'map') return keysOf(node.value).map((key) => rowNode(node, key));
  // The original's keys too, so that a field outside the schema does not vanish while it is being retyped.
  const keys = new Set([
    ...Object.keys(node.schema.properties ?? {}),
    ...keysOf(node.value),
    ...keysOf(node.original),
  ]);
  // By the schema alone, so that no field moves while it is being edited.
  const rank = (child: FormNode): number =>
    (isInline({ ...child, value: undefined }) ? 0 : 2) + (child.required ? 0 : 1);
  return [...keys].map((key) => nodeAt(node, [key])).sort((a, b) => rank(a) - rank(b));
}

/** The value of a union after switching to the alternative `key`. Switching back brings back what it held. */
export function switchedUnion({ original, isRow }: FormNode, key: string): unknown {
  if (valueAt(original, [key]) !== undefined) return original;
  if (isRow) return {};
  return keysOf(original).length === 0 ? original : undefined;
}

/** The control of a key parameter: that of its schema, except that a size is typed with a unit. */
export function parameterControl({ storedAs }: Parameter, node: FormNode): Control {
  const control = controlOf(node);
  return control.type === 'text' && storedAs ? { type: 'text', codec: sizeCodec(storedAs) } : control;
}

export function isWithin(path: Path, parent: Path): boolean {
  return parent.every((key, index) => key === path[index]);
}
