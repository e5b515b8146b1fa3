import { gunzipSync } from 'node:zlib';

const MAX_BYTES = 1_000_000;

/** The text of an Ignition file. `undefined` for what is damaged, or too large to show. */
export function decodeDataUrl(source: string, compression: string | undefined): string | undefined {
  const comma = source.indexOf(',');
  const latin1 = Buffer.from(source.slice(comma + 1)).toString('latin1');
  const payload = latin1.replace(/%([0-9a-f]{2})/gi, (_, hex: string) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  const bytes = Buffer.from(payload, source.slice(0, comma).endsWith(';base64') ? 'base64' : 'latin1');
  try {
    const plain = compression === 'gzip' ? gunzipSync(bytes, { maxOutputLength: MAX_BYTES }) : bytes;
    return plain.length > MAX_BYTES ? undefined : plain.toString();
  } catch {
    return undefined;
  }
}
