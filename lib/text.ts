/** "1 machine", "3 machines". */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

/** "a, b and c", or "a, b and 7 more" past `limit` names. */
export function nameList(names: string[], limit = 5): string {
  const shown = names.length > limit ? [...names.slice(0, limit), `${names.length - limit} more`] : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('');
}

export function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Undoes what chat tools and input methods do to pasted text: full-width forms, invisible marks, padding. */
export function cleanInput(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .trim();
}

/** Orders `web-2` before `web-10`. */
export const compareNames = new Intl.Collator('en', { numeric: true }).compare;

/** PowerShell's `>` writes UTF-16. TextDecoder drops the byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if (first === 0xfe || first === 0) return new TextDecoder('utf-16be').decode(bytes);
  return new TextDecoder(first === 0xff || second === 0 ? 'utf-16le' : 'utf-8').decode(bytes);
}

export function toBase64(text: string): string {
  return btoa(Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join(''));
}

/** `undefined` for what is not base64. */
export function fromBase64(encoded: string): string | undefined {
  try {
    return new TextDecoder().decode(Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0)));
  } catch {
    return undefined;
  }
}

/** As it was meant, when it was pasted from YAML or a shell. */
export function unquoted(text: string): string {
  return cleanInput(text).replace(/^(["'])((?:(?!\1).)*)\1$/, '$2');
}
