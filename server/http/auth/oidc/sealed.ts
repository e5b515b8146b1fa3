/** Values that the browser keeps for us, and can neither read nor change. */
import { hkdfSync } from 'node:crypto';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { compactDecrypt, CompactEncrypt } from 'jose';

/** Each purpose has a key of its own, so that one kind of cookie cannot pass for another. */
type Purpose = 'session' | 'sign-in';

function keyFor(secret: string, purpose: Purpose): Uint8Array {
  return new Uint8Array(hkdfSync('sha256', secret, '', `nodedeck ${purpose} 1`, 32));
}

export function seal(value: { endsAt: number }, secret: string, purpose: Purpose): Promise<string> {
  return new CompactEncrypt(deflateRawSync(JSON.stringify(value)))
    .setProtectedHeader({ alg: 'dir', enc: 'A256GCM' })
    .encrypt(keyFor(secret, purpose));
}

/** `undefined` for what is forged, damaged or past its end. */
export async function unseal<Value extends { endsAt: number }>(
  text: string,
  secret: string,
  purpose: Purpose,
): Promise<Value | undefined> {
  try {
    const { plaintext } = await compactDecrypt(text, keyFor(secret, purpose), {
      keyManagementAlgorithms: ['dir'],
    });
    const value = JSON.parse(inflateRawSync(plaintext).toString()) as Value;
    return value.endsAt > Date.now() ? value : undefined;
  } catch {
    return undefined;
  }
}
