/** The key that signs the records of operations. */
import { hkdfSync, randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { RequestError } from '@/lib/kube/listing';
import { errorCode, errorMessage } from '@/server/kube/error';
import type { Settings } from '@/server/settings';

const FILE = 'operation-key';

const derived = (secret: string): Buffer =>
  Buffer.from(hkdfSync('sha256', secret, '', 'nodedeck operation 1', 32));

/** Nothing, until an operation has been started from this state folder. */
export function readOperationKey({ oidc, stateFolder }: Settings): Buffer | undefined {
  if (oidc) return derived(oidc.sessionSecret);
  const file = stateFolder && path.join(stateFolder, FILE);
  const secret = file && existsSync(file) && readFileSync(file, 'utf8').trim();
  return secret ? derived(secret) : undefined;
}

/** The file gets its name only when it is whole, so that two processes that start together agree on one key. */
function createKeyFile(folder: string): void {
  const draft = path.join(folder, `${FILE}.${randomBytes(6).toString('hex')}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(draft, `${randomBytes(32).toString('hex')}\n`, { mode: 0o600 });
  try {
    linkSync(draft, path.join(folder, FILE));
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  } finally {
    rmSync(draft);
  }
}

export function ensureOperationKey(settings: Settings): Buffer {
  const { stateFolder = '' } = settings;
  try {
    if (!readOperationKey(settings)) createKeyFile(stateFolder);
    const key = readOperationKey(settings);
    if (!key) throw new Error(`The file ${FILE} is empty.`);
    return key;
  } catch (error) {
    throw new RequestError(
      `Nodedeck cannot keep the key for operations in ${stateFolder}. Set XDG_STATE_HOME to a folder that it may write to. ${errorMessage(error)}`,
    );
  }
}
