/** Writes the records of operations, in the console's own name. */
import { randomBytes } from 'node:crypto';
import { noop } from 'es-toolkit';
import { groupBy } from '@/lib/base/collections';
import type { Operation } from '@/lib/features/operations/operation';
import { endedAt } from '@/lib/features/operations/schedule';
import { describeDistrust } from '@/lib/features/operations/wording/progress';
import { RequestError } from '@/lib/kube/listing';
import { refOf, type KubeObject } from '@/lib/kube/object';
import type { Runtime } from '@/server/fleet/session';
import { isKubeError } from '@/server/kube/error';
import { ensureOperationKey, readOperationKey } from '@/server/readers/operation-key';
import {
  decodeRecords,
  encodeRecord,
  isRecord,
  isTrusted,
  OPERATION_LABEL,
  recordName,
  type OperationRecord,
} from '@/server/readers/operation-record';
import { consoleClient, listOperationObjects, stateNamespaceOf } from '@/server/readers/operations';

const MOST_FINISHED = 50;
const KEPT_FOR_MS = 30 * 86_400_000;
/** A seal without a record is left by a start that was killed, or belongs to one that is under way. */
const ORPHAN_AFTER_MS = 3_600_000;
const MOST_TRIES = 10;

/** What is left over is deleted by a later write, so a failure here is passed over. */
async function discard(runtime: Runtime, objects: KubeObject[]): Promise<void> {
  const client = consoleClient(runtime);
  for (const object of objects) await client.delete(refOf(object), object.metadata.uid ?? '').catch(noop);
}

/** `false` if another write came first. `present` are the record and the seals that were read before. */
async function store(runtime: Runtime, operation: Operation, present: KubeObject[]): Promise<boolean> {
  const [client, key] = [consoleClient(runtime), ensureOperationKey(runtime.settings)];
  const { object: seal } = await client.create({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: {
      name: `nodedeck-seal.${operation.id}.${randomBytes(4).toString('hex')}`,
      namespace: stateNamespaceOf(runtime),
      labels: { [OPERATION_LABEL]: operation.id },
    },
  });
  const record = encodeRecord(operation, seal, key);
  const resourceVersion = present.find(({ metadata }) => metadata.name === recordName(operation.id))?.metadata
    .resourceVersion;
  try {
    const body = { ...record, metadata: { ...record.metadata, resourceVersion } };
    await (resourceVersion ? client.patch(refOf(record), { type: 'merge', body }) : client.create(record));
  } catch (error) {
    // After any other failure the write may stand, and then it needs its seal.
    if (!isKubeError(error, 409)) throw error;
    await discard(runtime, [seal]);
    return false;
  }
  await discard(
    runtime,
    present.filter((object) => !isRecord(object)),
  );
  return true;
}

/** Does nothing if an operation has this ID already. */
export async function createRecord(runtime: Runtime, operation: Operation): Promise<void> {
  await store(runtime, operation, []);
}

export async function listRecords(runtime: Runtime): Promise<OperationRecord[]> {
  return decodeRecords(await listOperationObjects(runtime), readOperationKey(runtime.settings));
}

function trustedIn(runtime: Runtime, id: string, objects: KubeObject[]): Operation {
  const record = decodeRecords(objects, readOperationKey(runtime.settings)).find((each) => each.id === id);
  if (!record) throw new RequestError(`There is no operation ${id}.`, 404);
  if (!isTrusted(record)) throw new RequestError(describeDistrust(record.distrust ?? 'unreadable'));
  return record.operation;
}

export async function getOperation(runtime: Runtime, id: string): Promise<Operation> {
  return trustedIn(runtime, id, await listOperationObjects(runtime, id));
}

/** Edits the operation as it is now, if it verifies. An edit that gives `undefined` writes nothing. */
export async function updateRecord(
  runtime: Runtime,
  id: string,
  edit: (operation: Operation) => Operation | undefined,
): Promise<Operation | undefined> {
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const objects = await listOperationObjects(runtime, id);
    const edited = edit(trustedIn(runtime, id, objects));
    if (!edited || (await store(runtime, edited, objects))) return edited;
  }
  throw new RequestError('The operation keeps changing. Try again.');
}

/** A finished drain goes at once, since its nodes keep the result. */
export async function pruneRecords(runtime: Runtime): Promise<void> {
  const objects = await listOperationObjects(runtime);
  const finished = decodeRecords(objects, readOperationKey(runtime.settings))
    .filter(isTrusted)
    .flatMap(({ id, operation }) => {
      const at = endedAt(operation);
      return at ? { id, at: Date.parse(at), isDrain: operation.goal.type === 'drain' } : [];
    })
    .sort((a, b) => b.at - a.at);
  const kept = finished
    .filter(({ at, isDrain }) => !isDrain && Date.now() - at < KEPT_FOR_MS)
    .slice(0, MOST_FINISHED);
  const isOrphan = (object: KubeObject): boolean =>
    !isRecord(object) && Date.now() - Date.parse(object.metadata.creationTimestamp ?? '') > ORPHAN_AFTER_MS;
  for (const [id, own] of groupBy(objects, ({ metadata }) => metadata.labels?.[OPERATION_LABEL])) {
    const isSurplus = finished.some((each) => each.id === id && !kept.includes(each));
    // The record goes before its seal, or it would show as wound back in between.
    if (isSurplus || own.every(isOrphan))
      await discard(runtime, [...own.filter(isRecord), ...own.filter((each) => !isRecord(each))]);
  }
}
