import Encoding from 'encoding-japanese';

// Left to itself, the library would read a Western accent as Japanese. What is neither of these is read as Latin-1.
Encoding.orders.splice(0, Infinity, 'UTF16', 'UTF8');

/** PowerShell writes UTF-16, and iconv does so without a byte order mark, which TextDecoder would need. */
export function decodeText(bytes: Uint8Array): string {
  return Encoding.convert(bytes, { from: 'AUTO', to: 'UNICODE', type: 'string' }).replace(/^\uFEFF/, '');
}
