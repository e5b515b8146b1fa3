/** Three settings that only Nodedeck knows of, kept in one annotation. */
import { z } from 'zod';
import { isDefaultGroup } from '@/lib/capi/group';
import { withValue } from '@/lib/base/path';
import { encodeStored, readStored, type StoredFormat } from '@/lib/base/stored';
import { groupRecord } from './record';
import type { Setting } from './setting';
import { OPERATING_SYSTEMS, type OperatingSystem } from './value-types';

const recordSchema = z.looseObject({
  os: z.enum(OPERATING_SYSTEMS).optional(),
  overrides: z.array(z.string()).optional(),
  useAsTemplateOnly: z.boolean().optional(),
});

type FamilyRecord = z.infer<typeof recordSchema>;

const FAMILY: StoredFormat<FamilyRecord> = { key: 'nodedeck.dev/family', version: 1, schema: recordSchema };

const { read: stored, write: store, unsupported } = groupRecord(FAMILY);

export const os: Setting<OperatingSystem> = {
  read: ({ group }) => stored(group)?.os ?? 'Linux',
  unsupported,
  write: (editor, value) => store(editor, 'os', value === 'Linux' ? undefined : value),
};

export const overrides: Setting<string[] | null> = {
  read: ({ group }) => stored(group)?.overrides ?? null,
  unsupported,
  write: (editor, keys) => store(editor, 'overrides', keys ?? undefined),
};

export const useAsTemplateOnly: Setting<boolean> = {
  read: ({ group }) => isDefaultGroup(group) && !!stored(group)?.useAsTemplateOnly,
  unsupported: (scope) => (isDefaultGroup(scope.group) ? unsupported(scope) : { code: 'default-only' }),
  write: (editor, on) => store(editor, 'useAsTemplateOnly', on || undefined),
};

/** For the annotations of a copy, which has its source's OS but a place of its own in the family. */
export function withOwnFamily(annotations: Record<string, string> = {}): Record<string, string> {
  const { os: system } = readStored(FAMILY, annotations) ?? {};
  return withValue(annotations, [FAMILY.key], system && encodeStored(FAMILY, { os: system }));
}
