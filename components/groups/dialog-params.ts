import { parseAsString } from 'nuqs';
import { DIALOG_PARAMS } from '@/components/data/dialog-params';

/** `group` is the one to configure or to clone, and `name` is proposed for a new one. */
export const GROUP_DIALOG_PARAMS = {
  ...DIALOG_PARAMS,
  group: parseAsString,
  kind: parseAsString,
  name: parseAsString,
};
