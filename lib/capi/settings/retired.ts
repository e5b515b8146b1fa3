/** Two settings that Cluster API dropped after v1beta1. Where it has, an annotation of ours keeps them. */
import { z } from 'zod';
import type { Group } from '@/lib/capi/group';
import { numberAt, withValue } from '@/lib/kube/path';
import { encodeStored, readStored, type StoredFormat } from '@/lib/stored';
import { GROUP_ANNOTATIONS, missingFromSchema, readMetadata, setAtHome, setMetadata } from './home';
import { notOffered, type Setting } from './setting';

type Name = 'progressDeadlineSeconds' | 'revisionHistoryLimit';

const ROLLOUT_SETTINGS: StoredFormat<Partial<Record<Name, number>>> = {
  key: 'nodedeck.dev/rollout',
  version: 1,
  schema: z.looseObject({
    progressDeadlineSeconds: z.number().optional(),
    revisionHistoryLimit: z.number().optional(),
  }),
};

function stored(group: Group): Partial<Record<Name, number>> | undefined {
  return readStored(ROLLOUT_SETTINGS, readMetadata(group, GROUP_ANNOTATIONS));
}

export function retired(name: Name): Setting<number | null> {
  return {
    read: ({ group }) =>
      stored(group)?.[name] ?? numberAt(group.home.object, [...group.home.base, name]) ?? null,
    unsupported({ group }) {
      if (group.role !== 'worker') return notOffered(group);
      const unreadable = ROLLOUT_SETTINGS.key in readMetadata(group, GROUP_ANNOTATIONS) && !stored(group);
      return unreadable
        ? `The annotation ${ROLLOUT_SETTINGS.key} is damaged or from a newer Nodedeck. Remove it, or upgrade.`
        : undefined;
    },
    write(editor, value) {
      const { group, snapshot } = editor;
      const native =
        group.home.layout === 'deployment' &&
        group.api === 'v1beta1' &&
        !missingFromSchema(group, [name], snapshot);
      if (native) setAtHome(editor, [name], value ?? undefined);
      const record = withValue(stored(group) ?? {}, [name], native ? undefined : (value ?? undefined));
      const encoded = Object.keys(record).length > 0 ? encodeStored(ROLLOUT_SETTINGS, record) : undefined;
      setMetadata(editor, GROUP_ANNOTATIONS, ROLLOUT_SETTINGS.key, encoded);
    },
  };
}
