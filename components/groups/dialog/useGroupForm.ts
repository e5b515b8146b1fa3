import { useEffect, useState } from 'react';
import type { FieldPath, UseFormReturn } from 'react-hook-form';
import { useCheckedForm } from '@/components/ui/useCheckedForm';
import { groupNameProblem } from '@/lib/changes/group/name';
import { toFormValues, type FormValues } from '@/lib/changes/group/form-values';
import { formPathOf, readForm, type FormReading } from '@/lib/changes/group/read-form';
import type { Finding } from '@/lib/changes/plan';
import type { FormProblem } from '@/lib/kubelet/form';
import { cleanInput } from '@/lib/text';
import type { GroupForm, NewGroupForm } from '@/lib/views/group-form';

interface GroupFormState {
  methods: UseFormReturn<FormValues>;
  values: FormValues;
  reading: FormReading;
  refusals: Finding[];
  showRefusals: (blockers: Finding[]) => void;
}

function readValues(
  values: FormValues,
  form: GroupForm | NewGroupForm,
): { reading: FormReading; problems: FormProblem[] } {
  const reading = readForm(values, form);
  const badName = 'takenNames' in form && groupNameProblem(cleanInput(values.name), form.takenNames);
  const problems = reading.problems.map(({ path, message }) => ({ name: path.join('.'), message }));
  return { reading, problems: badName ? [{ name: 'name', message: badName }, ...problems] : problems };
}

export function useGroupForm(
  form: GroupForm | NewGroupForm,
  carried: Partial<FormValues> = {},
): GroupFormState {
  const [refusals, setRefusals] = useState<Finding[]>([]);
  const {
    methods,
    values,
    reading: { reading },
  } = useCheckedForm({ ...toFormValues(form.values, form.name), ...carried }, (texts: FormValues) =>
    readValues(texts, form),
  );
  useEffect(
    () =>
      methods.subscribe({
        formState: { values: true },
        callback: () => setRefusals((shown) => (shown.length > 0 ? [] : shown)),
      }),
    [methods],
  );

  function showRefusals(blockers: Finding[]): void {
    setRefusals(blockers);
    for (const blocker of blockers) {
      const path = formPathOf(blocker);
      if (path) methods.setError(path.join('.') as FieldPath<FormValues>, { message: blocker.message });
    }
  }

  return { methods, values, reading, refusals, showRefusals };
}
