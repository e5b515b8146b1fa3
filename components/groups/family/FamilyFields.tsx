import Checkbox from '@mui/material/Checkbox';
import FormControlLabel from '@mui/material/FormControlLabel';
import FormHelperText from '@mui/material/FormHelperText';
import Box from '@mui/material/Box';
import type { ReactNode } from 'react';
import { useController } from 'react-hook-form';
import { useGroupDraft } from '@/components/groups/dialog/context';
import { Disclosure } from '@/components/ui/Disclosure';
import { CheckControl, FieldSection, TextControl } from '@/components/ui/fields';
import { OPERATING_SYSTEMS } from '@/lib/capi/settings/values';
import type { FormValues } from '@/lib/features/groups/form-values';
import { nameList } from '@/lib/base/text';
import { DefaultsJson } from './DefaultsJson';

function InheritBox({ parent }: { parent: string }): ReactNode {
  const { form } = useGroupDraft();
  const { field } = useController<FormValues, 'overrides'>({ name: 'overrides' });
  const help = form.values.overrides
    ? `It follows ${parent} in all but the count and the values that you override.`
    : `No value changes now. Those that differ from ${parent} become overrides, and the rest follow it.`;
  return (
    <>
      <FormControlLabel
        label="Inherit from default"
        disabled={!!form.unsupported.overrides}
        control={
          <Checkbox
            checked={!!field.value}
            onChange={(_, on) => field.onChange(on ? (form.values.overrides ?? []) : null)}
          />
        }
      />
      <FormHelperText>{form.unsupported.overrides ?? help}</FormHelperText>
    </>
  );
}

function TemplateBox({ heirs }: { heirs: string[] }): ReactNode {
  const { form, refusals } = useGroupDraft();
  const refusal = refusals.find(({ field }) => field === 'useAsTemplateOnly')?.message;
  const family = heirs.length > 0 ? `Inheriting now: ${nameList(heirs)}.` : 'No group inherits from it yet.';
  return (
    <>
      <CheckControl
        name="useAsTemplateOnly"
        label="Use as template only"
        obstacle={form.unsupported.useAsTemplateOnly}
      />
      <FormHelperText error={!!refusal}>
        {refusal ?? `It then has no nodes, and other groups only inherit its values. ${family}`}
      </FormHelperText>
    </>
  );
}

/** A worker group's place in the family, and for `default` the JSON view of what it hands down. */
export function FamilyFields(): ReactNode {
  const { parent, heirs, unsupported } = useGroupDraft().form;
  return (
    <div>
      <FieldSection>
        <TextControl
          name="os"
          label="Operating system"
          options={OPERATING_SYSTEMS.map((value) => ({ value }))}
          help="Choose the system that the image has."
          obstacle={unsupported.os}
        />
        <Box sx={{ gridColumn: { sm: 'span 2' }, '& p': { mt: 0 } }}>
          {parent && <InheritBox parent={parent.name} />}
          {heirs && <TemplateBox heirs={heirs} />}
        </Box>
      </FieldSection>
      {heirs && (
        <Disclosure label="Defaults as JSON">
          <DefaultsJson />
        </Disclosure>
      )}
    </div>
  );
}
