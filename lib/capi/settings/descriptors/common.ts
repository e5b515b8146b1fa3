/** The usual types of value. Each brings its schema, its field, its check and its text, for a descriptor to spread. */
import { z } from 'zod';
import type { Fields } from '@/lib/base/path';
import { checkCountOrShare, checkSeconds, checkWhole } from '@/lib/capi/settings/checks/simple';
import type { SettingDescriptor } from '@/lib/capi/settings/descriptor';
import { directField, durationField, textField } from '@/lib/capi/settings/form/fields';
import { READERS } from '@/lib/capi/settings/form/readers';
import { intOrPercentSchema } from '@/lib/capi/settings/value-types';
import { formatDuration } from '@/lib/kube/duration';
import type { IntOrPercent } from '@/lib/kube/int-or-percent';

type ValueType<Value, Input = string> = Pick<
  SettingDescriptor<Value, Input>,
  'schema' | 'empty' | 'field' | 'check' | 'show'
>;

export const NOT_SET = 'not set';

export const TEXT: ValueType<string | null> = {
  schema: z.string().nullable(),
  empty: null,
  field: textField(READERS.text),
};

export const WHOLE_NUMBER: ValueType<number | null> = {
  schema: z.number().nullable(),
  empty: null,
  field: textField(READERS.whole),
  check: ({ after }) => checkWhole(after),
};

export const COUNT_OR_SHARE: ValueType<IntOrPercent | null> = {
  schema: intOrPercentSchema.nullable(),
  empty: null,
  field: textField(READERS.share),
  check: ({ after }) => checkCountOrShare(after),
};

export const DURATION: ValueType<number | null> = {
  schema: z.number().nullable(),
  empty: null,
  field: durationField,
  check: ({ after }) => checkSeconds(after),
  show: (seconds) => (seconds === null ? NOT_SET : formatDuration(seconds)),
};

/** For a field that has seconds in its name, and so shows them as a bare number. */
export const SECONDS: ValueType<number | null> = { ...DURATION, field: textField(READERS.duration) };

/** An object whose form is made from a schema of the cluster's. */
export const FIELDS: ValueType<Fields, Fields> = {
  schema: z.record(z.string(), z.unknown()),
  empty: {},
  field: directField(),
};
