import { zodResolver } from '@hookform/resolvers/zod';
import { useEffect, useState } from 'react';
import { useForm, useWatch, type FieldPath, type UseFormReturn } from 'react-hook-form';
import { z } from 'zod';
import { groupNameProblem } from '@/lib/changes/group/name';
import { toFormValues, type FormValues } from '@/lib/changes/group/form-values';
import { formPathOf, readForm, type FormReading } from '@/lib/changes/group/read-form';
import type { Finding } from '@/lib/changes/plan';
import { cleanInput } from '@/lib/text';
import type { GroupForm, NewGroupForm } from '@/lib/views/group-form';

interface GroupFormState {
  methods: UseFormReturn<FormValues>;
  values: FormValues;
  reading: FormReading;
  refusals: Finding[];
  showRefusals: (blockers: Finding[]) => void;
}

function schemaFor(form: GroupForm | NewGroupForm): z.ZodType<FormValues, FormValues> {
  return z.custom<FormValues>().superRefine((values, context) => {
    const badName = 'takenNames' in form && groupNameProblem(cleanInput(values.name), form.takenNames);
    if (badName) context.addIssue({ code: 'custom', path: ['name'], message: badName });
    for (const { path, message } of readForm(values, form).problems)
      context.addIssue({ code: 'custom', path: [...path], message });
  });
}

export function useGroupForm(
  form: GroupForm | NewGroupForm,
  carried: Partial<FormValues> = {},
): GroupFormState {
  const [refusals, setRefusals] = useState<Finding[]>([]);
  const methods = useForm<FormValues>({
    defaultValues: { ...toFormValues(form.values, form.name), ...carried },
    resolver: zodResolver(schemaFor(form)),
    mode: 'onChange',
    shouldFocusError: false,
  });
  const values = useWatch({ control: methods.control }) as FormValues;

  // Rules span fields, so an edit in one can cure the error at another.
  useEffect(
    () =>
      methods.subscribe({
        formState: { values: true },
        callback({ errors = {} }) {
          setRefusals((shown) => (shown.length > 0 ? [] : shown));
          const failing = Object.keys(errors) as FieldPath<FormValues>[];
          if (failing.length > 0) void methods.trigger(failing);
        },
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

  return { methods, values, reading: readForm(values, form), refusals, showRefusals };
}
