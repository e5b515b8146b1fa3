/**
 * An operation in its ConfigMap. The signature covers the ConfigMap's name and the UID of a second one, the seal. Each
 * write makes a new seal and deletes the old. No UID comes twice, so neither a copy nor an earlier state verifies.
 */
import { createHmac, hash, timingSafeEqual } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';
import { attempt } from 'es-toolkit';
import { z } from 'zod';
import { oncePer } from '@/lib/base/collections';
import { stringAt } from '@/lib/base/path';
import { encodeStored, readStored, type StoredFormat } from '@/lib/base/stored';
import { operationSchema, type Operation } from '@/lib/features/operations/operation';
import type { Distrust } from '@/lib/features/operations/wording/progress';
import type { KubeObject, ObjectMeta } from '@/lib/kube/object';

export const OPERATION_LABEL = 'nodedeck.dev/operation';
const NAME_PREFIX = 'nodedeck-operation.';
const BODY = 'operation.json.gz';
const LARGEST_BODY_BYTES = 32 * 2 ** 20;

const signatureSchema = z.object({
  key: z.string(),
  seal: z.string(),
  hmac: z.string().regex(/^[0-9a-f]{64}$/),
});
const SIGNATURE: StoredFormat<z.infer<typeof signatureSchema>> = {
  key: 'nodedeck.dev/signature',
  version: 1,
  schema: signatureSchema,
};

export interface OperationRecord {
  id: string;
  object: KubeObject;
  /** Missing when it cannot be read. */
  operation?: Operation;
  distrust?: Distrust;
}

export type TrustedRecord = OperationRecord & { operation: Operation };

export const isTrusted = (record: OperationRecord): record is TrustedRecord =>
  !!record.operation && !record.distrust;

export const recordName = (id: string): string => NAME_PREFIX + id;
export const isRecord = ({ metadata }: KubeObject): boolean => metadata.name.startsWith(NAME_PREFIX);

const keyIdOf = (key: Buffer): string => hash('sha256', key).slice(0, 8);

function hmacOf({ namespace, name }: ObjectMeta, seal: string, body: string, key: Buffer): Buffer {
  return createHmac('sha256', key)
    .update(JSON.stringify([SIGNATURE.version, namespace, name, seal, body]))
    .digest();
}

export function encodeRecord(operation: Operation, seal: KubeObject, key: Buffer): KubeObject {
  const { namespace, uid = '' } = seal.metadata;
  const metadata = { name: recordName(operation.id), namespace, labels: { [OPERATION_LABEL]: operation.id } };
  const body = gzipSync(JSON.stringify(operation)).toString('base64');
  const signature = { key: keyIdOf(key), seal: uid, hmac: hmacOf(metadata, uid, body, key).toString('hex') };
  return {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { ...metadata, annotations: { [SIGNATURE.key]: encodeStored(SIGNATURE, signature) } },
    binaryData: { [BODY]: body },
  };
}

const bodyOf = (object: KubeObject): string => stringAt(object, ['binaryData', BODY]) ?? '';

const operationIn = oncePer((object: KubeObject): Operation | null => {
  const unpacked = (): Buffer =>
    gunzipSync(Buffer.from(bodyOf(object), 'base64'), { maxOutputLength: LARGEST_BODY_BYTES });
  return attempt(() => operationSchema.parse(JSON.parse(unpacked().toString())))[1];
});

function distrustOf(
  object: KubeObject,
  seals: Set<string | undefined>,
  key: Buffer | undefined,
): Distrust | undefined {
  const signature = readStored(SIGNATURE, object.metadata.annotations);
  if (!signature) return 'unreadable';
  if (!key || signature.key !== keyIdOf(key)) return 'other-key';
  if (
    !timingSafeEqual(
      Buffer.from(signature.hmac, 'hex'),
      hmacOf(object.metadata, signature.seal, bodyOf(object), key),
    )
  )
    return 'altered';
  return seals.has(signature.seal) ? undefined : 'replayed';
}

/** `objects` are records and seals, from one list. */
export function decodeRecords(objects: KubeObject[], key: Buffer | undefined): OperationRecord[] {
  // A finalizer could keep an old seal from going.
  const seals = new Set(
    objects.filter(({ metadata }) => !metadata.deletionTimestamp).map(({ metadata }) => metadata.uid),
  );
  return objects.filter(isRecord).map((object) => {
    const id = object.metadata.name.slice(NAME_PREFIX.length);
    const operation = operationIn(object);
    if (!operation) return { id, object, distrust: 'unreadable' };
    return { id, object, operation: { ...operation, id }, distrust: distrustOf(object, seals, key) };
  });
}
