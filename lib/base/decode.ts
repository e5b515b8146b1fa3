import Encoding from 'encoding-japanese';

/** The library takes a list of candidates, which its type declarations do not know. */
const UNICODE_ENCODINGS = 'UTF16,UTF8' as Encoding.Encoding;

/** PowerShell writes UTF-16, and iconv does so without a byte order mark, which TextDecoder would need. */
export function decodeText(bytes: Uint8Array): string {
  return Encoding.convert(bytes, { from: UNICODE_ENCODINGS, to: 'UNICODE', type: 'string' }).replace(
    /^\uFEFF/,
    '',
  );
}
