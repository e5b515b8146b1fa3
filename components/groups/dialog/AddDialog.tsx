import Box from '@mui/material/Box';
import MenuItem from '@mui/material/MenuItem';
import TextField from '@mui/material/TextField';
import { dequal as equal } from 'dequal';
import { partition } from 'es-toolkit';
import { useReducer, useState, type ReactNode } from 'react';
import { useFormContext, useWatch } from 'react-hook-form';
import { useOnce } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { ImportButton } from '@/components/groups/import/ImportButton';
import { ImportNotes } from '@/components/groups/import/ImportNotes';
import { ConfirmDialog } from '@/components/ui/ConfirmDialog';
import { FieldSection, TextControl } from '@/components/ui/fields';
import { QueryDialog } from '@/components/ui/QueryDialog';
import type { Change } from '@/lib/api/changes';
import { clusterUrl } from '@/lib/api/route-url';
import { AWS_TEMPLATE_KIND, importedValues, type Imported } from '@/lib/features/groups/import/import';
import { wellKnownName } from '@/lib/capi/group';
import { pickSettings } from '@/lib/capi/settings/values';
import { toFormValues, type FormValues } from '@/lib/features/groups/form-values';
import type { GroupOrigin } from '@/lib/features/groups/schemas';
import { providerName } from '@/lib/providers';
import { cleanInput } from '@/lib/base/text';
import type { NewGroupForm } from '@/lib/features/groups/form-view';
import { GroupEditor } from './GroupEditor';

interface Start {
  origin: GroupOrigin;
  carried: Partial<FormValues>;
  imported?: Imported;
}

interface ChoiceProps {
  label: string;
  help: string;
  value: string | undefined;
  options: string[];
  nameOf?: (option: string) => string;
  onChoose: (option: string) => void;
}

function Choice({ label, help, value = '', options, nameOf = String, onChoose }: ChoiceProps): ReactNode {
  return (
    <TextField
      select
      label={label}
      helperText={help}
      value={options.includes(value) ? value : ''}
      onChange={({ target }) => onChoose(target.value)}
    >
      {options.map((option) => (
        <MenuItem key={option} value={option}>
          {nameOf(option)}
        </MenuItem>
      ))}
    </TextField>
  );
}

/** These belong to a provider or a class, and mean nothing under another. */
const NOT_CARRIED = ['template', 'variables', 'unstorable'];

function OriginFields({
  form,
  origin,
  onRestart,
}: {
  form: NewGroupForm;
  origin: GroupOrigin;
  onRestart: (start: Start) => void;
}): ReactNode {
  const cluster = useCluster();
  const { getValues } = useFormContext<FormValues>();
  const name = useWatch<FormValues, 'name'>({ name: 'name' });
  const provider = form.template?.ref.kind;
  const fixedProvider = wellKnownName(cleanInput(name), cluster.name) && provider === form.providers[0];

  const [askedStart, setAskedStart] = useState<Start>();

  function restart(next: GroupOrigin, imported?: Imported): void {
    const initial = toFormValues(form.values, '');
    const edits = Object.entries(getValues()).filter(
      ([field, value]) => !equal(value, initial[field as keyof FormValues]),
    );
    // An import sets the whole form, and names the group after its source.
    const [lost, kept] = partition(edits, ([field]) =>
      imported ? field !== 'name' : NOT_CARRIED.includes(field),
    );
    (lost.length > 0 ? setAskedStart : onRestart)({
      origin: next,
      carried: Object.fromEntries(kept),
      imported,
    });
  }

  return (
    <Box
      sx={{
        pt: 1.5,
        display: 'grid',
        gridTemplateColumns: 'minmax(0, 1fr) auto',
        columnGap: 2,
        alignItems: 'start',
      }}
    >
      <FieldSection>
        <TextControl name="name" label="Name" help="Lower-case letters, digits and hyphens." autoFocus />
        {form.sources.length > 0 && (
          <Choice
            label="Start from"
            help="The group whose values are copied."
            value={form.source}
            options={form.sources}
            onChoose={(source) => restart({ source })}
          />
        )}
        {form.topology && (
          <Choice
            label="Worker class"
            help="The class sets the provider. It cannot be changed later."
            value={form.workerClass}
            options={form.workerClasses}
            onChoose={(workerClass) => restart({ ...origin, workerClass })}
          />
        )}
        {!form.topology && !fixedProvider && (
          <Choice
            label="Provider type"
            help="It cannot be changed later."
            value={provider}
            options={form.providers}
            nameOf={providerName}
            onChoose={(kind) => restart({ ...origin, provider: kind })}
          />
        )}
      </FieldSection>
      <ImportButton
        form={form}
        onImport={(imported) => restart({ ...origin, provider: AWS_TEMPLATE_KIND }, imported)}
      />
      {askedStart && (
        <ConfirmDialog
          title={askedStart.imported ? 'Discard your edits?' : 'Discard your edits to the template?'}
          confirmLabel="Discard"
          cancelLabel="Keep editing"
          onConfirm={() => onRestart(askedStart)}
          onCancel={() => setAskedStart(undefined)}
        >
          {askedStart.imported
            ? 'The import brings its own values for every tab.'
            : 'This choice brings its own values for the tab InfraMachineTemplate. Your edits on the other tabs are kept.'}
        </ConfirmDialog>
      )}
    </Box>
  );
}

export default function AddDialog({
  name = '',
  source,
  edits,
  title = 'Add Worker Node Group',
  onNext,
  onClose,
}: {
  name?: string;
  source?: string;
  /** To start with. */
  edits?: Partial<FormValues>;
  title?: string;
  onNext?: (change: Change) => void;
  onClose: () => void;
}): ReactNode {
  // Each start is a new form, also when it has the same origin.
  const [{ origin, carried, imported, starts }, restart] = useReducer(
    ({ starts: earlier }, next: Start) => ({ ...next, starts: earlier + 1 }),
    { origin: { source }, carried: { ...edits, name }, starts: 0 } as Start & { starts: number },
  );
  const [dismissed, setDismissed] = useState<Imported>();
  const query = useOnce(clusterUrl(useCluster(), 'new-group', origin));
  const form = query.data;
  if (!form) return <QueryDialog title={title} queries={[query]} onClose={onClose} />;

  return (
    <GroupEditor
      key={starts}
      title={title}
      onNext={onNext}
      form={form}
      carried={imported ? importedValues(imported, form) : carried}
      isPreset={starts === 0}
      lead={
        <>
          <OriginFields form={form} origin={origin} onRestart={restart} />
          {imported && imported !== dismissed && (
            <Box sx={{ mt: 1, maxHeight: 150, overflow: 'auto' }}>
              <ImportNotes imported={imported} onClose={() => setDismissed(imported)} />
            </Box>
          )}
        </>
      }
      onClose={onClose}
      toChange={({ settings, changed, answers }, values) => ({
        type: 'create-group',
        name: cleanInput(values.name),
        origin: { ...origin, source: form.source },
        settings: pickSettings(
          settings,
          form.unsupported.healthChecks ? changed : [...changed, 'healthChecks'],
        ),
        ...answers,
      })}
    />
  );
}
