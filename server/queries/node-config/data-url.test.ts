import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { decodeDataUrl } from './data-url';

const zipped = (text: string) => `data:;base64,${gzipSync(text).toString('base64')}`;

test.each([
  ['an empty file', 'data:,', undefined, ''],
  ['escapes', 'data:,%23%20h%C3%A9%0A', undefined, '# hé\n'],
  ['what should have been escaped', 'data:,hé #1, 100%', undefined, 'hé #1, 100%'],
  ['base64 with an escape', 'data:text/plain;charset=utf-8;base64,aGk%3D', undefined, 'hi'],
  ['gzip', zipped('héllo'), 'gzip', 'héllo'],
  ['no comma', 'data:text/plain', undefined, undefined],
  ['damaged gzip', 'data:,plain', 'gzip', undefined],
  ['too much once unpacked', zipped('a'.repeat(1_000_001)), 'gzip', undefined],
])('%s', (_, source, compression, text) => {
  expect(decodeDataUrl(source, compression)).toBe(text);
});
