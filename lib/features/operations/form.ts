/** The text fields of the forms that start an operation. */
import { z } from 'zod';
import { cleanInput } from '@/lib/base/text';
import type { FormProblem } from '@/lib/features/node-config/kubelet-form';
import { parseDuration } from '@/lib/kube/duration';
import { atOnceSchema, DEFAULT_AT_ONCE, soakSchema, versionSchema, type Pace } from './schemas';
import { windowTextSchema } from './window-text';

export const EMPTY_FORM = {
  to: '',
  via: '',
  atOnce: String(DEFAULT_AT_ONCE),
  batch: '1',
  soak: '',
  approval: '',
  window: '',
  includeGitOwned: false,
};

export type OperationForm = typeof EMPTY_FORM;

export interface FormReading {
  to?: string;
  via?: string[];
  atOnce?: number;
  batch?: number;
  pace: Pace;
  problems: FormProblem[];
}

const number = z.string().transform(Number);
const versions = z
  .string()
  .transform((text) => text.split(/[\s,]+/).filter(Boolean))
  .pipe(z.array(versionSchema));
const batch = number.pipe(
  z.number('Give a whole number.').int('Give a whole number.').min(1, 'Give 1 or more.'),
);
const soak = z
  .string()
  .transform(parseDuration)
  .pipe(z.number('Give a length of time, such as 10m or 2h.'))
  .pipe(soakSchema);

/** A field that is not `required` may be empty. */
export function readOperationForm(values: OperationForm, required: (keyof OperationForm)[]): FormReading {
  const problems: FormProblem[] = [];
  function read<Value>(
    name: Exclude<keyof OperationForm, 'includeGitOwned'>,
    schema: z.ZodType<Value, string>,
  ): Value | undefined {
    const text = cleanInput(values[name]);
    if (!text && !required.includes(name)) return undefined;
    const { data, error } = schema.safeParse(text);
    if (error) problems.push({ name, message: error.issues[0]?.message ?? '' });
    return data;
  }
  return {
    to: read('to', versionSchema),
    via: read('via', versions),
    atOnce: read('atOnce', number.pipe(atOnceSchema)),
    batch: read('batch', batch),
    pace: {
      soakSeconds: read('soak', soak),
      approval: read('approval', z.enum(['waves', 'steps'])),
      window: read('window', windowTextSchema),
      includeGitOwned: values.includeGitOwned,
    },
    problems,
  };
}
