/** What Nodedeck keeps in annotations: JSON with a format version. `docs/stored-data.md` lists them all. */
import { z } from 'zod';

export interface StoredFormat<T> {
  key: `nodedeck.dev/${string}`;
  version: number;
  /** Loose, so that fields from a later release survive a rewrite. */
  schema: z.ZodType<T>;
}

/** The record, or `undefined` when it is missing, damaged or of another format version. */
export function readStored<T>(
  format: StoredFormat<T>,
  annotations: Record<string, string> | undefined,
): T | undefined {
  const text = annotations?.[format.key];
  if (text === undefined) return undefined;
  try {
    const record: unknown = JSON.parse(text);
    const { version, ...fields } = z.looseObject({ version: z.literal(format.version) }).parse(record);
    return format.schema.parse(fields);
  } catch {
    return undefined;
  }
}

export function encodeStored<T extends object>(format: StoredFormat<T>, record: T): string {
  return JSON.stringify({ version: format.version, ...record });
}

/** Marks an object with the change that created it, so that a second apply recognises its own work. */
export const CREATED_BY: StoredFormat<{ change: string }> = {
  key: 'nodedeck.dev/created-by',
  version: 1,
  schema: z.looseObject({ change: z.string() }),
};

export function createdBy(changeId: string): Record<string, string> {
  return { [CREATED_BY.key]: encodeStored(CREATED_BY, { change: changeId }) };
}

export function isCreatedBy(annotations: Record<string, string> | undefined, changeId: string): boolean {
  return readStored(CREATED_BY, annotations)?.change === changeId;
}
