import { expect, test } from 'vitest';
import { decodeText } from './decode';

const TEXT = 'name: Café 東京 🚀\r\n';
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a byte order mark', Buffer.from(`\uFEFF${TEXT}`)],
  ['UTF-16LE', utf16(TEXT)],
  ['UTF-16LE with a byte order mark', utf16(`\uFEFF${TEXT}`)],
  ['UTF-16BE', utf16(TEXT).swap16()],
  ['UTF-16BE with a byte order mark', utf16(`\uFEFF${TEXT}`).swap16()],
])('%s gives the same text', (_, bytes) => {
  expect(decodeText(new Uint8Array(bytes))).toBe(TEXT);
});

test.each(['name: Café', 'name: Café\n', 'names: Cafés\n', '{a: Café}\n', 'a: Größe àé\n'])(
  'Latin-1 keeps the accents of %j',
  (text) => expect(decodeText(Buffer.from(text, 'latin1'))).toBe(text),
);

test('an empty file is an empty text', () => {
  expect(decodeText(new Uint8Array())).toBe('');
});
