import fc from 'fast-check';
import { expect, it } from 'vitest';
import { describeStoredSize, sizeCodec, sizeInBytes } from './size';

it.each(['16', '16Gi', '16 GB', ' 16gib ', '16G', '16384 MB', '16 384Mi', '16,0'])(
  'reads %j as 16 GiB',
  (text) => {
    expect(sizeCodec('MiB').parse(text)).toEqual({ value: 16384 });
    expect(sizeCodec('GiB').parse(text)).toEqual({ value: 16 });
    expect(sizeCodec('quantity').parse(text)).toEqual({ value: '16Gi' });
  },
);

it.each([
  ['1,024', 'Do you mean 1024 or 1.024?'],
  ['1,024 MB', 'Do you mean 1024 or 1.024?'],
  ['1,5', 'whole number of GiB, such as 2 GiB'],
  ['0', 'above zero'],
  ['-4', 'Enter a size'],
  ['4 cores', 'Enter a size'],
  ['1.2.3', 'Enter a number'],
  ['17179869184', 'Check the unit'],
])('refuses %j', (text, problem) => {
  expect(sizeCodec('GiB').parse(text)).toEqual({ problem: expect.stringContaining(problem) });
});

it('shows every size exactly, and never stores a bare quantity', () => {
  const { format, parse } = sizeCodec('quantity');
  const property = fc.property(fc.integer({ min: 1, max: 2 ** 22 }), (mebibytes) => {
    const { value } = parse(format(mebibytes * 2 ** 20)) as { value: string };
    expect(value).toMatch(/^\d+[MG]i$/);
    expect(sizeInBytes(value, 'quantity')).toBe(mebibytes * 2 ** 20);
  });
  fc.assert(property, { seed: 3 });
});

it('says what will be stored', () => {
  expect(describeStoredSize(16384, 'MiB')).toBe('Stored as 16384 MiB.');
  expect(describeStoredSize(16384 * 1024, 'MiB')).toBe('Stored as 16777216 MiB (16 TiB).');
  expect(describeStoredSize(20, 'quantity')).toBe('Stored as 20 (20 B).');
});
