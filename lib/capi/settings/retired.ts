/** Two settings that Cluster API dropped after v1beta1. Where it has, an annotation of ours keeps them. */
import { z } from 'zod';
import { numberAt } from '@/lib/base/path';
import type { StoredFormat } from '@/lib/base/stored';
import { missingFromSchema, setAtHome } from './home';
import { groupRecord } from './record';
import type { Setting } from './setting';

type Name = 'progressDeadlineSeconds' | 'revisionHistoryLimit';

const ROLLOUT_SETTINGS: StoredFormat<Partial<Record<Name, number>>> = {
  key: 'nodedeck.dev/rollout',
  version: 1,
  schema: z.looseObject({
    progressDeadlineSeconds: z.number().optional(),
    revisionHistoryLimit: z.number().optional(),
  }),
};

const record = groupRecord(ROLLOUT_SETTINGS);

export function retired(name: Name): Setting<number | null> {
  return {
    read: ({ group }) =>
      record.read(group)?.[name] ?? numberAt(group.home.object, [...group.home.base, name]) ?? null,
    unsupported: record.unsupported,
    write(editor, value) {
      const { group, snapshot } = editor;
      const native =
        group.home.layout === 'deployment' &&
        group.api === 'v1beta1' &&
        !missingFromSchema(group, [name], snapshot);
      if (native) setAtHome(editor, [name], value ?? undefined);
      record.write(editor, name, native ? undefined : (value ?? undefined));
    },
  };
}
