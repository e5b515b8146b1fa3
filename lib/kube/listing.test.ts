import { expect, test } from 'vitest';
import { listQuerySchema, toListing } from './listing';

const SHAPE = { search: (name: string) => [name], sorts: { name: (name: string) => name } };
const list = (query: object, items?: string[]) =>
  toListing(items, { status: 'live' }, listQuerySchema.parse(query), SHAPE);

test('searches, then sorts by number within names, then pages', () => {
  const query = { q: ' WEB ', sort: '-name', offset: '1', limit: '1' };
  expect(list(query, ['web-2', 'db-1', 'web-10', 'web-1'])).toEqual({
    items: ['web-2'],
    total: 3,
    state: 'live',
  });
});

test('an unknown list has no total, which is not zero', () => {
  expect([list({}).total, list({}, []).total]).toEqual([null, 0]);
});

test('an unknown sort names those that exist', () => {
  expect(() => list({ sort: 'constructor' }, [])).toThrow('sort: "constructor" is unknown. Use one of name.');
});
