import { zodResolver } from '@hookform/resolvers/zod';
import { useEffect } from 'react';
import {
  useForm,
  useWatch,
  type DefaultValues,
  type FieldPath,
  type FieldValues,
  type UseFormReturn,
} from 'react-hook-form';
import { z } from 'zod';
import type { FormProblem } from '@/lib/features/node-config/kubelet-form';

/** A form of texts that `read` turns into a value, or into problems at its controls. */
export function useCheckedForm<Values extends FieldValues, Reading extends { problems: FormProblem[] }>(
  defaultValues: DefaultValues<Values>,
  read: (values: Values) => Reading,
): { methods: UseFormReturn<Values>; values: Values; reading: Reading } {
  const schema = z.custom<Values>().superRefine((values, context) => {
    for (const { name, message } of read(values).problems)
      context.addIssue({ code: 'custom', path: name.split('.'), message });
  });
  const methods = useForm<Values>({
    defaultValues,
    resolver: zodResolver(schema as z.ZodType<Values, Values>),
    mode: 'onChange',
    shouldFocusError: false,
  });
  const values = useWatch({ control: methods.control }) as Values;
  // Rules span fields, so an edit in one can cure the error at another.
  useEffect(
    () =>
      methods.subscribe({
        formState: { values: true },
        callback({ errors = {} }) {
          const failing = Object.keys(errors) as FieldPath<Values>[];
          if (failing.length > 0) void methods.trigger(failing);
        },
      }),
    [methods],
  );
  return { methods, values, reading: read(values) };
}
