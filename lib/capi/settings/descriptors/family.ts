/** How a group relates to `default`. */
import { z } from 'zod';
import { fromPointer } from '@/lib/base/path';
import { nameList } from '@/lib/base/text';
import { defineSetting } from '@/lib/capi/settings/descriptor';
import { os, overrides, useAsTemplateOnly } from '@/lib/capi/settings/family';
import { directField } from '@/lib/capi/settings/form/fields';
import { OPERATING_SYSTEMS, type OperatingSystem } from '@/lib/capi/settings/value-types';

export const FAMILY_SETTINGS = {
  os: defineSetting({
    ...os,
    label: 'Operating system',
    schema: z.enum(OPERATING_SYSTEMS),
    empty: 'Linux',
    inherited: false,
    field: directField<OperatingSystem>(),
    shapesNode: true,
  }),
  /** The parameters that the group does not inherit from `default`; `null` when it inherits nothing. */
  overrides: defineSetting({
    ...overrides,
    label: 'Inherit from default',
    schema: z.array(z.string()).nullable(),
    empty: null,
    inherited: false,
    field: directField<string[] | null>(),
    show(keys) {
      // The annotation can be edited by hand, so a key may be no pointer.
      const lastPart = (key: string): string => (key.startsWith('/') && fromPointer(key).at(-1)) || key;
      const own = nameList(keys?.map(lastPart) ?? [], 8);
      return keys ? `yes${own && `, except ${own}`}` : 'no';
    },
  }),
  useAsTemplateOnly: defineSetting({
    ...useAsTemplateOnly,
    label: 'Use as template only',
    schema: z.boolean(),
    empty: false,
    inherited: false,
    field: directField<boolean>(),
    show: (on) => (on ? 'yes' : 'no'),
  }),
};
