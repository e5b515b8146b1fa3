import { dequal as equal } from 'dequal';
import { useEffect, useState } from 'react';
import type { FieldPath, UseFormReturn } from 'react-hook-form';
import { useCheckedForm } from '@/components/ui/useCheckedForm';
import type { Worded } from '@/lib/api/review';
import { describeFinding } from '@/lib/api/wording';
import { groupNameBlocker } from '@/lib/features/groups/name';
import { toFormValues, type FormValues } from '@/lib/features/groups/form-values';
import { formPathOf, readForm, type FormReading } from '@/lib/features/groups/read-form';
import type { Finding } from '@/lib/plan/finding';
import type { FormProblem } from '@/lib/features/node-config/kubelet-form';
import { cleanInput } from '@/lib/base/text';
import type { GroupForm, NewGroupForm } from '@/lib/features/groups/form-view';
import { isNewGroup } from './context';

interface GroupFormState {
  methods: UseFormReturn<FormValues>;
  values: FormValues;
  reading: FormReading;
  /** Whether the values are still those that the form opened with. */
  untouched: boolean;
  refusals: Worded<Finding>[];
  showRefusals: (blockers: Worded<Finding>[]) => void;
}

function readValues(
  values: FormValues,
  form: GroupForm | NewGroupForm,
): { reading: FormReading; problems: FormProblem[] } {
  const reading = readForm(values, form);
  const badName = isNewGroup(form) && groupNameBlocker(cleanInput(values.name), form.takenNames);
  const problems = reading.problems.map(({ path, message }) => ({ name: path.join('.'), message }));
  return {
    reading,
    problems: badName ? [{ name: 'name', message: describeFinding(badName) }, ...problems] : problems,
  };
}

export function useGroupForm(
  form: GroupForm | NewGroupForm,
  carried: Partial<FormValues> = {},
): GroupFormState {
  const [refusals, setRefusals] = useState<Worded<Finding>[]>([]);
  const start = { ...toFormValues(form.values, form.name), ...carried };
  const {
    methods,
    values,
    reading: { reading },
  } = useCheckedForm(start, (texts: FormValues) => readValues(texts, form));
  useEffect(
    () =>
      methods.subscribe({
        formState: { values: true },
        callback: () => setRefusals((shown) => (shown.length > 0 ? [] : shown)),
      }),
    [methods],
  );

  function showRefusals(blockers: Worded<Finding>[]): void {
    setRefusals(blockers);
    for (const blocker of blockers) {
      const path = formPathOf(blocker);
      if (path) methods.setError(path.join('.') as FieldPath<FormValues>, { message: blocker.message });
    }
  }

  return { methods, values, reading, untouched: equal(values, start), refusals, showRefusals };
}
