import { expect, test } from 'vitest';
import { brokenFields } from './fields';

const RELEASED = {
  'items[].name': ['string'],
  'items[].pods[]': ['string'],
  'items[].zone': ['null', 'string'],
};
const item = { name: 'web', pods: ['shop/web-0'], zone: 'a' };

test.each([
  ['a new field', [{ ...item, added: 1 }], []],
  ['a null where there were some', [item, { ...item, zone: null }], []],
  [
    'a field that one item lacks',
    [item, { ...item, name: undefined }],
    ['items[].name was string, and is missing or string'],
  ],
  [
    'objects in place of strings',
    [{ ...item, pods: [{ name: 'web-0' }] }],
    ['items[].pods[] was string, and is object'],
  ],
  ['a list that is now always empty', [{ ...item, pods: [] }], ['items[].pods[] was string, and is gone']],
  [
    'a field that is now always null',
    [{ ...item, zone: null }],
    ['items[].zone was null or string, and is null'],
  ],
])('%s', (_, items, broken) => {
  expect(brokenFields({ items }, RELEASED)).toEqual(broken);
});
