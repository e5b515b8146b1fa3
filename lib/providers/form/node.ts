/**
 * A draft as a tree of nodes. The form holds no copy of its own: each field reads one node and writes one
 * node, so what nobody touched cannot change.
 */
import { isFields, valueAt, type Path } from '@/lib/base/path';
import { schemaAt, type Schema } from '@/lib/kube/schema';
import type { Reading } from '@/lib/base/reading';
import { isIntOrString, type Codec } from './codec';

export interface FormNode {
  path: Path;
  schema: Schema;
  value: unknown;
  /** The value when the form opened, to which the node returns when an edit is taken back. */
  original: unknown;
  required: boolean;
  /** A row of a list or a map. Emptying it does not remove it: it has a button for that. */
  isRow: boolean;
  /** The whole draft, with `value` at this node. `undefined` removes the field. */
  write(value: unknown): unknown;
}

export function rootNode(schema: Schema, value: unknown, original: unknown): FormNode {
  return { path: [], schema, value, original, required: false, isRow: false, write: (draft) => draft };
}

function isBlank(value: unknown): boolean {
  return (
    value === undefined || value === null || (typeof value === 'object' && Object.keys(value).length === 0)
  );
}

/** What stands in place of a list or an object that has lost its last member. */
function emptied({ schema, original, required, isRow }: FormNode, empty: object): unknown {
  if (isRow) return empty;
  if (isBlank(original)) return original;
  if (required) return empty;
  // `{}` can have a meaning (AWS: use spot instances), so it stays wherever the schema allows it.
  const mayStay = isFields(empty) && !schema.minProperties && !schema.required?.length && !schema.oneOf;
  return mayStay ? empty : undefined;
}

function writeMembers(node: FormNode, members: object): unknown {
  return node.write(isBlank(members) ? emptied(node, members) : members);
}

function itemsOf({ value }: FormNode): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** The draft without one row or field of `node`. */
export function removeChild(node: FormNode, key: string | number): unknown {
  if (typeof key === 'number') return writeMembers(node, itemsOf(node).toSpliced(key, 1));
  const { [key]: removed, ...others } = isFields(node.value) ? node.value : {};
  return writeMembers(node, others);
}

function writeChild(node: FormNode, key: string | number, value: unknown): unknown {
  if (typeof key === 'string') {
    if (value === undefined) return removeChild(node, key);
    return node.write({ ...(isFields(node.value) && node.value), [key]: value });
  }
  // An item that only came to be for a key parameter, such as the first network adapter, goes with it.
  const wasAdded = valueAt(node.original, [key]) === undefined && key >= itemsOf(node).length - 1;
  if (value === undefined && wasAdded) return removeChild(node, key);
  return node.write(itemsOf(node).toSpliced(key, 1, value === undefined ? {} : value));
}

function childNode(parent: FormNode, key: string | number): FormNode {
  return {
    path: [...parent.path, key],
    schema: schemaAt(parent.schema, [key]) ?? {},
    value: valueAt(parent.value, [key]),
    original: valueAt(parent.original, [key]),
    required: parent.schema.required?.includes(String(key)) ?? false,
    isRow: false,
    write: (value) => writeChild(parent, key, value),
  };
}

export function nodeAt(node: FormNode, path: Path): FormNode {
  return path.reduce(childNode, node);
}

export function rowNode(parent: FormNode, key: string | number): FormNode {
  return { ...childNode(parent, key), isRow: true };
}

const takesText = (schema: Schema): boolean => schema.type === 'string' || isIntOrString(schema);

/** The draft with a new row: at `key` in a map, or else at the end of a list. */
export function addRow(node: FormNode, key: string | number = itemsOf(node).length): unknown {
  const { schema, write } = rowNode(node, key);
  const blanks = {
    object: {},
    array: [],
    boolean: false,
    string: '',
    integer: schema.minimum ?? 0,
    number: schema.minimum ?? 0,
  };
  return write(schema.default ?? schema.enum?.[0] ?? blanks[schema.type ?? 'string']);
}

/** The value that `text` in the node's field stands for. Text that says what the original said is the original. */
export function readField(node: FormNode, codec: Codec, text: string): Reading {
  const originalText = codec.format(node.original);
  const reading = text.trim() === '' ? { value: undefined } : codec.parse(text);
  const same = text === originalText || ('value' in reading && codec.format(reading.value) === originalText);
  const result = same ? { value: node.original } : reading;
  if (!node.isRow || 'problem' in result || result.value !== undefined) return result;
  return takesText(node.schema) ? { value: '' } : { problem: 'Enter a value, or remove this row.' };
}
