import TextField from '@mui/material/TextField';
import { dequal as equal } from 'dequal';
import { useEffect, useState, type ReactNode } from 'react';
import { useFormContext } from 'react-hook-form';
import { useGroupDraft } from '@/components/groups/dialog/context';
import { MONOSPACE } from '@/components/shell/theme';
import { toFormValues, type FormValues } from '@/lib/features/groups/form-values';
import { formatDefaults, IN_DEFAULTS_JSON, readDefaults } from '@/lib/features/groups/family/defaults-json';

interface Typed {
  text: string;
  problem?: string;
  /** The draft that this text stands for. Once another view changes the draft, the text is dropped. */
  of: string;
}

/** Another view of the form's draft. */
export function DefaultsJson(): ReactNode {
  const { form, reading } = useGroupDraft();
  const { setValue } = useFormContext<FormValues>();
  const [lastTyped, setTyped] = useState<Typed>();
  const names = IN_DEFAULTS_JSON.filter((name) => !form.unsupported[name]);
  const draft = formatDefaults(reading.settings, names);
  const [focused, setFocused] = useState(false);
  const typed = focused || lastTyped?.of === draft ? lastTyped : undefined;
  const problem = typed?.problem;

  useEffect(() => {
    setValue('unreadableJson', problem);
    return () => setValue('unreadableJson', undefined);
  }, [setValue, problem]);

  function onType(text: string): void {
    const read = readDefaults(text, names);
    if ('problem' in read) return setTyped({ text, problem: read.problem, of: draft });
    const next = { ...reading.settings, ...read.value };
    const values = toFormValues(next, form.name);
    for (const name of names) if (!equal(next[name], reading.settings[name])) setValue(name, values[name]);
    setTyped({ text, of: formatDefaults(next, names) });
  }

  return (
    <TextField
      multiline
      maxRows={18}
      label="What other groups inherit from default"
      value={typed?.text ?? draft}
      onChange={({ target }) => onType(target.value)}
      onFocus={() => {
        setTyped(typed);
        setFocused(true);
      }}
      onBlur={() => setFocused(false)}
      error={!!problem}
      helperText={problem ?? 'Times are in seconds. What you leave out is cleared.'}
      slotProps={{ htmlInput: { spellCheck: false } }}
      sx={{ mt: 1, '& textarea': { fontFamily: MONOSPACE, fontSize: 12 } }}
    />
  );
}
