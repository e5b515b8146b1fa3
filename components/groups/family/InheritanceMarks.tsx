import Box from '@mui/material/Box';
import Link from '@mui/material/Link';
import type { ReactNode } from 'react';
import { useFormContext } from 'react-hook-form';
import { isNewGroup, useGroupDraft } from '@/components/groups/dialog/context';
import { FieldMarks } from '@/components/ui/FieldMark';
import { toFormValues, type FormValues } from '@/lib/features/groups/form-values';
import { applies, driftOf, overridesAfter } from '@/lib/features/groups/family/inheritance';
import {
  INHERITED_SETTINGS,
  overlaps,
  settingOf,
  takeParameters,
  type ParameterKey,
} from '@/lib/features/groups/family/parameters';
import { toPointer, type Path } from '@/lib/base/path';

function Mark({ word, onReset }: { word: string; onReset?: () => void }): ReactNode {
  return (
    <Box component="span" sx={{ fontWeight: 600, color: onReset ? 'warning.main' : 'text.secondary' }}>
      {word}.{' '}
      {onReset && (
        <Link
          component="button"
          type="button"
          onClick={onReset}
          sx={{ font: 'inherit', verticalAlign: 'baseline' }}
        >
          Reset to default
        </Link>
      )}
      {onReset && '.'}
    </Box>
  );
}

/** Marks the fields inside as inherited or overridden. `below` is the place of their paths in the settings. */
export function InheritanceMarks({ below = [], children }: { below?: Path; children: ReactNode }): ReactNode {
  const { form, reading } = useGroupDraft();
  const { setValue } = useFormContext<FormValues>();
  const { parent } = form;
  const before = isNewGroup(form) ? { ...form.values, overrides: null } : form.values;
  const overrides = parent && overridesAfter(before, reading.settings, parent);
  const settings = { ...reading.settings, overrides: overrides ?? null };
  const drift = parent ? driftOf(settings, parent) : [];

  function markAt(path: Path): ReactNode {
    const key = toPointer([...below, ...path]);
    const setting = settingOf(key);
    if (!parent || !overrides || !INHERITED_SETTINGS.includes(setting) || !applies(key, settings, parent))
      return null;
    const within = (keys: ParameterKey[]): ParameterKey[] => keys.filter((other) => overlaps(other, key));
    const own = within([...overrides, ...drift]);
    if (own.length === 0) return <Mark word="Inherited" />;

    const reset = (): void => {
      setValue(setting, toFormValues(takeParameters(settings, parent.values, own), form.name)[setting]);
      setValue('overrides', reading.settings.overrides?.filter((other) => !own.includes(other)) ?? []);
    };
    return <Mark word={within(overrides).length > 0 ? 'Overridden' : 'Drifted'} onReset={reset} />;
  }

  return <FieldMarks value={markAt}>{children}</FieldMarks>;
}
