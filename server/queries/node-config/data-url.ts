import { gunzipSync } from 'node:zlib';
import { dataUriToBuffer } from 'data-uri-to-buffer';

const MAX_BYTES = 1_000_000;

/** The text of an Ignition file. `undefined` for what is damaged, or too large to show. */
export function decodeDataUrl(source: string, compression: string | undefined): string | undefined {
  try {
    // The library reads each character as one byte.
    const bytes = Buffer.from(dataUriToBuffer(Buffer.from(source).toString('latin1')).buffer);
    const plain = compression === 'gzip' ? gunzipSync(bytes, { maxOutputLength: MAX_BYTES }) : bytes;
    return plain.length > MAX_BYTES ? undefined : plain.toString();
  } catch {
    return undefined;
  }
}
