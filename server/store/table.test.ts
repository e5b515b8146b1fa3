import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '@/testing/properties';
import { keyOf, Table } from './table';

const object = (name: string, value: unknown) => ({
  apiVersion: 'v1',
  kind: 'Thing',
  metadata: { name },
  value,
});

function tableOf() {
  const signals = { count: 0 };
  const project = ({ metadata, value }: { metadata: { name: string }; value?: unknown }) => {
    if (value === 'odd') throw new Error('odd value');
    return { name: metadata.name, value };
  };
  const indexes = {
    value: ({ value }: { value: unknown }) => (typeof value === 'string' ? value : undefined),
  };
  const table = new Table({ id: 'things', kind: { group: '', kind: 'Thing' }, project, indexes }, () => {
    signals.count++;
  });
  return { table, signals };
}

test('items, indexes, unreadable objects and signals agree with a plain map after any changes', () => {
  const name = fc.constantFrom('a', 'b', 'c');
  const step = fc.tuple(name, fc.constantFrom('x', 'y', 'odd', null, 'remove', 'keep only'));
  const property = fc.property(fc.array(step, { maxLength: 30 }), (steps) => {
    const { table, signals } = tableOf();
    const model = new Map<string, string | null>();
    for (const [name, action] of steps) {
      const before = { model: JSON.stringify([...model]), signals: signals.count };
      if (action === 'remove') {
        table.remove(keyOf({ name }));
        model.delete(name);
      } else if (action === 'keep only') {
        table.keepOnly(new Set([keyOf({ name })]));
        for (const other of model.keys()) if (other !== name) model.delete(other);
      } else {
        table.put(object(name, action));
        model.set(name, action);
      }
      const view = table.view();
      const names = (items: { name: string }[]) => items.map((item) => item.name).sort();
      const withValue = (...values: unknown[]) =>
        [...model.keys()].filter((key) => values.includes(model.get(key))).sort();
      expect(names(view.all())).toEqual(withValue('x', 'y', null));
      expect(names(view.by('value', 'x'))).toEqual(withValue('x'));
      expect(names(view.unreadable)).toEqual(withValue('odd'));
      expect(signals.count > before.signals).toBe(JSON.stringify([...model]) !== before.model);
    }
  });
  fc.assert(property, { seed: 1 });
});

test('compares any projection by value: Maps, and labels named like methods', () => {
  const { table, signals } = tableOf();
  const labels = () => ({ valueOf: 'a', constructor: 'b' });
  for (const value of [new Map([[1, 1]]), new Map([[1, 2]]), labels(), labels()])
    table.put(object('a', value));
  expect(signals.count).toBe(3);
  expect(table.view().get('a')?.value).toEqual(labels());
});

test('the blocks stay in order, and a change leaves the other blocks the same arrays', () => {
  const steps = fc.array(fc.tuple(fc.constantFrom('a', 'a-b'), fc.nat(600), fc.nat(4)), {
    minLength: 1_500,
    maxLength: 1_500,
  });
  const property = fc.property(steps, fc.nat(1_499), (changes, firstRead) => {
    const project = ({ metadata, value }) => `${metadata.namespace} ${metadata.name} ${value}`;
    const table = new Table({ project }, () => undefined);
    for (const [index, [namespace, name, value]] of changes.entries()) {
      const metadata = { namespace, name: `${name}` };
      if (value === 0) table.remove(keyOf(metadata));
      else table.put({ metadata, value });
      if (index === firstRead) table.view().inOrder();
    }
    const before = table.view().inOrder();
    expect(before.flat()).toEqual(table.view().all().sort());
    expect(
      table
        .view(new Set(['a']))
        .inOrder()
        .flat(),
    ).toEqual(before.flat().filter((item) => item.startsWith('a ')));
    table.put({ metadata: { namespace: 'a', name: 'new' }, value: 1 });
    const after = table.view().inOrder();
    expect(before.filter((block) => !after.includes(block))).toHaveLength(1);
  });
  fc.assert(property, { ...SEEDED, numRuns: 10 });
});
