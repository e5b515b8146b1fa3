import { parseAsString } from 'nuqs';
import { DIALOG_PARAMS } from '@/components/data/dialog-params';
import type { GroupRow } from '@/lib/features/groups/group-row';

/** `group` is the one to configure or to clone, and `name` is proposed for a new one. */
export const GROUP_DIALOG_PARAMS = {
  ...DIALOG_PARAMS,
  group: parseAsString,
  kind: parseAsString,
  name: parseAsString,
};

type GroupDialog = Partial<Record<keyof typeof GROUP_DIALOG_PARAMS, string>>;

/** The parameters that open each dialog of a group. An autoscaled group has a range in place of a count. */
export function groupDialogs({
  name,
  kind,
  autoscaling,
}: GroupRow): Record<'Scale' | 'Configure' | 'Roll back', GroupDialog> {
  const configure = { dialog: 'configure', group: name, kind };
  return {
    Scale: autoscaling ? configure : { ...configure, dialog: 'scale' },
    Configure: configure,
    'Roll back': { ...configure, tab: 'history' },
  };
}
