import { Base64 } from 'js-base64';

export function toBase64(text: string): string {
  return Base64.encode(text);
}

/** `undefined` for what is not base64. */
export function fromBase64(encoded: string): string | undefined {
  return Base64.isValid(encoded) ? Base64.decode(encoded) : undefined;
}
