import { expect, test } from 'vitest';
import { selects } from './selector';
import { selectorSchema } from './selector-text';

test.each([
  ['', true],
  [' "env = production" ', true],
  ['env==production,region!=east', false],
  ['region in (east, west), !tier', true],
  ['region notin (east)', false],
  ['tier', false],
])('%j selects a production cluster in the east: %s', (text, expected) => {
  expect(selects(selectorSchema.parse(text), { env: 'production', region: 'east' })).toBe(expected);
});

test.each(['env production', 'region in (east', 'env=a b'])('%j is refused', (text) => {
  expect(selectorSchema.safeParse(text).success).toBe(false);
});
