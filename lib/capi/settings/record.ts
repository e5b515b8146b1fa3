/** Settings for which Cluster API has no field, kept together in one annotation of a worker group. */
import type { Group } from '@/lib/capi/group';
import { withValue } from '@/lib/base/path';
import { encodeStored, readStored, type StoredFormat } from '@/lib/base/stored';
import { GROUP_ANNOTATIONS, readMetadata, setMetadata } from './home';
import { notOffered, type Editor, type Scope } from './setting';
import type { SettingObstacle } from './obstacle';

interface GroupRecord<Fields> {
  read(group: Group): Partial<Fields> | undefined;
  /** `undefined` removes the field, and the annotation goes with its last one. */
  write(editor: Editor, field: keyof Fields & string, value: unknown): void;
  unsupported: (scope: Scope) => SettingObstacle | undefined;
}

export function groupRecord<Fields extends object>(
  format: StoredFormat<Partial<Fields>>,
): GroupRecord<Fields> {
  const read = (group: Group): Partial<Fields> | undefined =>
    readStored(format, readMetadata(group, GROUP_ANNOTATIONS));
  return {
    read,
    write(editor, field, value) {
      const record = withValue(read(editor.group) ?? {}, [field], value);
      const encoded = Object.keys(record).length > 0 ? encodeStored(format, record) : undefined;
      setMetadata(editor, GROUP_ANNOTATIONS, format.key, encoded);
    },
    unsupported({ group }) {
      if (group.role !== 'worker') return notOffered(group);
      const unreadable = format.key in readMetadata(group, GROUP_ANNOTATIONS) && !read(group);
      return unreadable ? { code: 'damaged-annotation', key: format.key } : undefined;
    },
  };
}
