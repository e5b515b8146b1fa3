import { zodResolver } from '@hookform/resolvers/zod';
import { dequal as equal } from 'dequal';
import { useState } from 'react';
import { useForm, useWatch, type UseFormReturn } from 'react-hook-form';
import { z } from 'zod';
import { formatDocument, readDocument } from '@/lib/features/placement/document-text';
import { formProblems, toFormValues, toRule, type FormValues } from '@/lib/features/placement/form';
import type { Level } from '@/lib/features/placement/problems';
import type { Rule } from '@/lib/features/placement/rule';
import type { YamlProblem } from '@/lib/base/yaml';

interface JsonView {
  text: string;
  problems: YamlProblem[];
  /** Whether the text is a document at all, which the fields can then show. */
  understood: boolean;
}

interface TermsFormState {
  methods: UseFormReturn<FormValues>;
  values: FormValues;
  dirty: boolean;
  /** Set while the JSON view is open. */
  json?: JsonView;
  showJson: (shown: boolean) => void;
  editJson: (text: string) => void;
}

/** One draft behind both views. The fields follow the text whenever it can be read. */
export function useTermsForm(opened: Rule, level: Level): TermsFormState {
  const schema = z.custom<FormValues>().superRefine((values, context) => {
    for (const { field, message } of formProblems(values, level))
      context.addIssue({ code: 'custom', path: field, message });
  });
  const methods = useForm<FormValues>({ defaultValues: toFormValues(opened), resolver: zodResolver(schema) });
  const values = useWatch({ control: methods.control }) as FormValues;
  const [json, setJson] = useState<JsonView>();

  const read = (text: string): Rule | undefined => {
    const { rule, problems } = readDocument(text, level);
    setJson({ text, problems, understood: !!rule });
    return rule;
  };
  const edited =
    !equal(toRule(values), toRule(toFormValues(opened))) || Object.keys(values.convert).length > 0;
  return {
    methods,
    values,
    dirty: edited || json?.understood === false,
    json,
    showJson: (shown) => (shown ? void read(formatDocument(toRule(values))) : setJson(undefined)),
    editJson(text) {
      const rule = read(text);
      if (rule) methods.reset(toFormValues(rule, values.convert));
    },
  };
}
