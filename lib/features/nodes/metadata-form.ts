/** One node's labels and taints as they are typed. A whole entry in a key's field fills the other fields. */
import { z } from 'zod';
import { readLabel } from '@/lib/capi/settings/form/readers';
import { isReservedTaint, readTaint, taintKeyProblem } from '@/lib/features/groups/taint-rules';
import { labelKeyProblem, labelValueProblem } from '@/lib/kube/names';
import type { StringMap } from '@/lib/kube/object';
import { TAINT_EFFECTS, taintId } from '@/lib/kube/taints';

interface Entry {
  key: string;
  value?: string;
}

type Problems = Record<keyof Entry, string | undefined>;

export function labelProblems({ key, value = '' }: Entry): Problems {
  return {
    key: key ? labelKeyProblem(key) : 'Give a key, or remove this row.',
    value: labelValueProblem(value),
  };
}

export function taintProblems(taint: Entry): Problems {
  const problems = labelProblems(taint);
  return isReservedTaint(taint.key) ? { ...problems, key: taintKeyProblem(taint.key) } : problems;
}

/** A row that was added and left empty is dropped. */
function checked<Row extends Entry>(
  rows: Row[],
  context: z.RefinementCtx,
  problemsOf: (row: Row) => Problems,
  idOf: (row: Row) => string,
): Row[] {
  const isFilled = ({ key, value }: Row): boolean => !!(key || value);
  rows.forEach((row, index) => {
    if (!isFilled(row)) return;
    const { key, value } = problemsOf(row);
    const repeated = rows.findIndex((other) => idOf(other) === idOf(row)) < index;
    const problems = { key: key ?? (repeated && `${idOf(row)} occurs twice. Keep one of them.`), value };
    for (const [field, message] of Object.entries(problems))
      if (message) context.addIssue({ code: 'custom', path: [index, field], message });
  });
  return rows.filter(isFilled);
}

const entry = z.object({ key: z.string(), value: z.string() });

export const labelsFormSchema = z.object({
  labels: z.array(entry).transform((rows, context): StringMap => {
    const labels = checked(rows.map(readLabel), context, labelProblems, ({ key }) => key);
    return Object.fromEntries(labels.map(({ key, value }) => [key, value]));
  }),
});

export const taintsFormSchema = z.object({
  taints: z
    .array(entry.extend({ effect: z.enum(TAINT_EFFECTS) }))
    .transform((rows, context) => checked(rows.map(readTaint), context, taintProblems, taintId)),
});
