import { describe, expect, it } from 'vitest';
import type { Schema } from '@/lib/kube/schema';
import { scalarCodec } from './codec';
import { childrenOf, controlOf, switchedUnion } from './control';
import { addRow, type FormNode, nodeAt, readField, removeChild, rootNode } from './node';

const text: Schema = { type: 'string' };
const schema: Schema = {
  type: 'object',
  properties: {
    name: text,
    count: { type: 'integer' },
    swap: { 'x-kubernetes-int-or-string': true },
    mode: { type: 'string', allOf: [{ enum: ['', 'fast'] }] },
    spot: { type: 'object', properties: { maxPrice: text } },
    naming: { type: 'object', minProperties: 1, properties: { template: text } },
    image: { type: 'object', maxProperties: 1, properties: { id: text, name: text } },
    tags: { type: 'object', additionalProperties: text },
    servers: { type: 'array', items: text },
    ports: { type: 'array', items: { type: 'object', properties: { name: text } } },
    sizes: { type: 'array', items: { type: 'integer', minimum: 1 } },
  },
};

const at = (path: string, draft: object, original = draft) =>
  nodeAt(rootNode(schema, draft, original), path.split('.'));

function type(node: FormNode, typed: string) {
  const reading = readField(node, scalarCodec(node.schema), typed);
  return 'value' in reading ? node.write(reading.value) : reading.problem;
}

describe('typing', () => {
  it.each([
    ['name', '  web ', { name: 'web' }],
    ['name', '007', { name: '007' }],
    ['count', ' 1 024 ', { count: 1024 }],
    ['count', '1,024', 'Do you mean 1024 or 1.024? Write it without the comma.'],
    ['count', '1.5', 'Enter a whole number.'],
    ['count', '0x10', 'Enter a number.'],
    ['count', '9'.repeat(20), 'This number is too large.'],
    ['swap', '5', { swap: 5 }],
    ['swap', '5%', { swap: '5%' }],
  ])('into %s %j gives %j', (path, typed, result) => {
    expect(type(at(path, {}), typed)).toEqual(result);
  });

  it('edits a scalar at the root', () => {
    expect(type(rootNode({ type: 'integer' }, 1, 1), '2')).toBe(2);
    expect(type(rootNode({ type: 'integer' }, 1, 1), '')).toBeUndefined();
  });
});

describe('clearing a field', () => {
  it.each([{}, { name: '' }, { name: null }])('goes back to %j', (original) => {
    expect(type(at('name', { name: 'x' }, original), '')).toStrictEqual(original);
  });

  it('keeps an emptied object that the schema allows, since it may mean something', () => {
    expect(type(at('spot.maxPrice', { spot: { maxPrice: '1' } }), '')).toEqual({ spot: {} });
  });

  it('drops an emptied object that the schema refuses', () => {
    expect(type(at('naming.template', { count: 1, naming: { template: 'x' } }), '')).toEqual({ count: 1 });
  });

  it('never removes a row', () => {
    expect(type(childrenOf(at('servers', { servers: ['a', 'b'] }))[0], '')).toEqual({ servers: ['', 'b'] });
    expect(type(childrenOf(at('tags', { tags: { a: 'b' } }))[0], '')).toEqual({ tags: { a: '' } });
    expect(type(childrenOf(at('sizes', { sizes: [5] }))[0], '')).toBe('Enter a value, or remove this row.');
    const [port] = childrenOf(at('ports', { ports: [{ name: 'a' }] }, {}));
    expect(type(nodeAt(port, ['name']), '')).toEqual({ ports: [{}] });
  });
});

describe('rows', () => {
  it('keep their order', () => {
    expect(removeChild(at('servers', { servers: ['c', 'a', 'b'] }), 1)).toEqual({ servers: ['c', 'b'] });
    expect(addRow(at('sizes', { sizes: [9, 3] }))).toEqual({ sizes: [9, 3, 1] });
  });

  it.each([{}, { tags: {} }, { tags: null }])(
    'added to %j and removed again leave it as it was',
    (original) => {
      const draft = addRow(at('tags', original), 'team') as object;
      expect(draft).toEqual({ tags: { team: '' } });
      expect(removeChild(at('tags', draft, original), 'team')).toStrictEqual(original);
    },
  );
});

describe('controls', () => {
  it('offer the current value beside those of the schema', () => {
    expect(controlOf(at('mode', { mode: 'retired' }))).toMatchObject({ choices: ['', 'fast', 'retired'] });
  });

  it('show as YAML what does not fit the schema', () => {
    expect(controlOf(at('servers', { servers: 'a' })).type).toBe('yaml');
    const stray = childrenOf(rootNode(schema, { stray: 1 }, {})).filter(({ path }) => path[0] === 'stray');
    expect(stray.map((node) => controlOf(node).type)).toEqual(['yaml']);
  });

  it('bring back what a union held', () => {
    const node = at('image', { image: { name: 'b' } }, { image: { id: 'a' } });
    expect(controlOf(node).type).toBe('union');
    expect(switchedUnion(node, 'id')).toEqual({ id: 'a' });
    expect(switchedUnion(node, 'name')).toBeUndefined();
  });

  it('hide nothing of a union that holds too much', () => {
    expect(controlOf(at('image', { image: { id: 'a', name: 'b' } })).type).toBe('object');
  });
});
