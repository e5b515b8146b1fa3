/**
 * Reads a list in Kubernetes' protobuf encoding into the shape that its JSON has. Only the fields of a given message are
 * read, and all others are skipped, which is what makes it several times cheaper than JSON.
 */
import { attempt } from 'es-toolkit';
import { PbfReader } from 'pbf';
import type { Fields } from '@/lib/base/path';

export const PROTOBUF = 'application/vnd.kubernetes.protobuf';

type Reader = PbfReader & { buf: Buffer };

/** By their numbers in upstream's `generated.proto`, which never change. */
export type Message = Record<number, Field>;

type Value = Message | ((reader: Reader) => unknown);

export interface Field {
  name: string;
  value: Value;
  /** `inline` is for a struct whose fields JSON shows in its parent. */
  shape: 'one' | 'list' | 'map' | 'inline';
}

const fieldOf =
  (shape: Field['shape']) =>
  (name: string, value: Value = text): Field => ({ name, value, shape });

export const one = fieldOf('one');
export const list = fieldOf('list');
export const inline = (message: Message): Field => fieldOf('inline')('', message);
export const map = (name: string, value: Value = textOrEmpty): Field =>
  fieldOf('map')(name, { 1: one('key'), 2: one('value', value) });

export function textOrEmpty(reader: Reader): string {
  const length = reader.readVarint();
  return reader.buf.toString('utf8', reader.pos, (reader.pos += length));
}

/** Protobuf writes the empty strings that JSON leaves out. */
function text(reader: Reader): string | undefined {
  return textOrEmpty(reader) || undefined;
}

export const integer = (reader: Reader): number => reader.readVarint(true);
export const flag = (reader: Reader): boolean => reader.readBoolean();

const WRAPPED_TEXT: Message = { 1: one('text') };
export const quantity = (reader: Reader): unknown => readMessage(reader, WRAPPED_TEXT).text;

const TIME: Message = { 1: one('seconds', integer) };
export function time(reader: Reader): string | undefined {
  const { seconds } = readMessage(reader, TIME);
  return typeof seconds === 'number' ? `${new Date(seconds * 1000).toISOString().slice(0, 19)}Z` : undefined;
}

function readFields(reader: Reader, message: Message, end: number, into: Fields): Fields {
  for (let number = reader.nextField(end); number; number = reader.nextField(end)) {
    const field = message[number];
    if (!field) continue;
    const { name, value, shape } = field;
    const read =
      typeof value === 'function'
        ? value(reader)
        : readMessage(reader, value, shape === 'inline' ? into : {});
    if (shape === 'list') ((into[name] ??= []) as unknown[]).push(read ?? '');
    else if (shape === 'map')
      ((into[name] ??= {}) as Fields)[String((read as Fields).key)] = (read as Fields).value;
    else if (shape === 'one' && read !== undefined) into[name] = read;
  }
  return into;
}

function readMessage(reader: Reader, message: Message, into: Fields = {}): Fields {
  return readFields(reader, message, reader.readVarint() + reader.pos, into);
}

const MAGIC = 'k8s\0';

/** Every answer is wrapped in the same envelope. */
function decode(bytes: Buffer, message: Message, into: Fields): Fields {
  if (bytes.toString('latin1', 0, MAGIC.length) !== MAGIC)
    throw new Error('It lacks the prefix of Kubernetes.');
  const reader = new PbfReader(bytes.subarray(MAGIC.length)) as Reader;
  const fields = readFields(reader, { 2: inline(message) }, reader.length, into);
  if (reader.pos !== reader.length) throw new Error('It ends in the middle of a field.');
  return fields;
}

/** Throws if the bytes are no such list. */
export function decodeList(bytes: Buffer, item: Message): Fields {
  const metadata = one('metadata', { 2: one('resourceVersion'), 3: one('continue') });
  return decode(bytes, { 1: metadata, 2: list('items', item) }, { items: [] });
}

/** A refusal comes in the encoding that was asked for. */
export function decodeStatus(bytes: Buffer): Fields | null {
  const [, status] = attempt(() =>
    decode(bytes, { 3: one('message'), 4: one('reason') }, { kind: 'Status' }),
  );
  return status;
}
