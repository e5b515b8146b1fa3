import Alert from '@mui/material/Alert';
import Typography from '@mui/material/Typography';
import { useCallback, type ReactNode } from 'react';
import { useController, useFormContext } from 'react-hook-form';
import { InheritanceMarks } from '@/components/groups/family/InheritanceMarks';
import { SchemaForm } from '@/components/schema-form/SchemaForm';
import { TemplateForm } from '@/components/templates/TemplateForm';
import type { Variable } from '@/lib/capi/settings/topology';
import type { FormValues } from '@/lib/features/groups/form-values';
import { withValue } from '@/lib/base/path';
import { providerName } from '@/lib/providers';
import type { GroupForm } from '@/lib/features/groups/form-view';
import { useGroupDraft } from './context';
import { useImages } from './useImages';

/** Lets the schema-driven form number `slot` hold up Save while it has text that cannot be stored. */
function useUnstorable(slot: number): (count: number) => void {
  const { setValue, getValues } = useFormContext<FormValues>();
  return useCallback(
    (count) => {
      if (count !== (getValues('unstorable')[slot] ?? 0)) setValue(`unstorable.${slot}`, count);
    },
    [setValue, getValues, slot],
  );
}

function MachineTemplate({ template }: { template: NonNullable<GroupForm['template']> }): ReactNode {
  const { form, reading, refusals } = useGroupDraft();
  const { field } = useController<FormValues, 'template'>({ name: 'template' });
  const errors = refusals
    .filter((refusal) => refusal.field === 'template')
    .map(({ path = [], message }) => ({ path, message }));
  return (
    <TemplateForm
      kind={template.ref}
      schema={template.schema}
      value={field.value}
      original={form.values.template}
      onChange={field.onChange}
      onProblemsChange={useUnstorable(0)}
      errors={errors}
      images={useImages()}
      version={reading.settings.version ?? undefined}
      otherImages={form.otherImages}
      hosts={form.hosts}
    />
  );
}

function ClassVariable({ name, schema, slot }: Variable & { slot: number }): ReactNode {
  const { field } = useController<FormValues, 'variables'>({ name: 'variables' });
  return (
    <SchemaForm
      label={name}
      schema={schema}
      value={field.value[name]}
      onChange={(value) => field.onChange(withValue(field.value, [name], value))}
      onProblemsChange={useUnstorable(slot)}
    />
  );
}

export function TemplateTab(): ReactNode {
  const { form, reading, live, refusals } = useGroupDraft();
  const { template, topology, variables } = form;
  const setting = topology ? 'variables' : 'template';
  const obstacle = form.unsupported[setting];
  if (obstacle) return <Alert severity="info">{obstacle}</Alert>;

  const recreation =
    reading.settings.strategy === 'OnDelete' ? 'each as you delete its machine' : 'in a rollout';
  const source = topology
    ? "The ClusterClass's variables for these machines. A value that you change holds for this group only."
    : `${providerName(template?.ref.kind ?? '')}${live ? `, template ${template?.ref.name}. Saving makes a new one; this one is never edited.` : ''}`;
  return (
    <>
      {live && reading.changed.includes(setting) ? (
        <Alert severity="warning">
          The nodes of {form.name} will be re-created, {recreation}.
        </Alert>
      ) : (
        <Typography color="textSecondary" sx={{ lineHeight: '36px' }}>
          {source}
        </Typography>
      )}
      {refusals
        .filter(({ field }) => field === 'variables')
        .map(({ message }) => (
          <Alert key={message} severity="error">
            {message}
          </Alert>
        ))}
      {topology
        ? variables.map((variable, slot) => (
            <InheritanceMarks key={variable.name} below={['variables', variable.name]}>
              <ClassVariable {...variable} slot={slot} />
            </InheritanceMarks>
          ))
        : template && (
            <InheritanceMarks below={['template']}>
              <MachineTemplate template={template} />
            </InheritanceMarks>
          )}
    </>
  );
}
