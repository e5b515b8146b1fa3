import Alert from '@mui/material/Alert';
import FormControlLabel from '@mui/material/FormControlLabel';
import Switch from '@mui/material/Switch';
import Typography from '@mui/material/Typography';
import { useState, type ReactNode } from 'react';
import { useFieldArray, useFormContext, useFormState } from 'react-hook-form';
import { FieldSection, TextControl } from '@/components/ui/fields';
import { RowsControl } from '@/components/ui/RowsControl';
import type { HealthCheckInput } from '@/lib/capi/settings/form/fields';
import { roundsToZero } from '@/lib/features/groups/advice';
import type { FormValues } from '@/lib/features/groups/form-values';
import { nameList } from '@/lib/base/text';
import { describeZeroLimit } from '@/lib/features/groups/wording/consequences';
import { useGroupDraft } from './context';
import { SettingField } from './SettingField';

const STATUSES = ['False', 'Unknown', 'True'].map((value) => ({ value }));

function starterCheck(name: string): HealthCheckInput {
  const conditions = ['False', 'Unknown'].map((status) => ({ type: 'Ready', status, timeout: '5m' }));
  return { name, conditions, startupTimeout: '', maxUnhealthy: '', unhealthyRange: '' };
}

function CheckFields({ index, name }: { index: number; name: string }): ReactNode {
  const { form, reading, live } = useGroupDraft();
  const prefix = `healthChecks.${index}`;
  const check = reading.settings.healthChecks[index];
  const standing = live?.health.find((row) => row.name === name);
  const others = nameList(form.sharedChecks[name] ?? []);
  const neverRepairs = check && roundsToZero(check, standing?.expected ?? reading.settings.replicas ?? 0);
  return (
    <>
      {standing && (
        <Typography>
          <strong>{name}</strong>:{' '}
          {standing.expected === null
            ? 'no status yet'
            : `${standing.healthy} healthy of ${standing.expected} expected`}
          {standing.unhealthy.length > 0 && `. Unhealthy: ${nameList(standing.unhealthy, 10)}`}
        </Typography>
      )}
      {standing?.suspended && <Alert severity="error">{standing.suspended}.</Alert>}
      {others && (
        <Alert severity="info">This check is shared with {others}. A change applies to them too.</Alert>
      )}
      <RowsControl
        name={`${prefix}.conditions`}
        label="Unhealthy conditions"
        help="A machine is replaced when its Node has been in one of these for that long."
        noun="condition"
        blank={{ type: '', status: 'True', timeout: '5m' }}
        row={(row) => (
          <>
            <TextControl name={`${row}.type`} label="Condition" />
            <TextControl name={`${row}.status`} label="Status" options={STATUSES} />
            <TextControl name={`${row}.timeout`} label="Timeout" />
          </>
        )}
      />
      <FieldSection>
        <TextControl
          name={`${prefix}.startupTimeout`}
          label="Startup timeout"
          placeholder="10m"
          help="How long a machine may take to get a node. The default is 10m, and 0 means no limit."
        />
        <TextControl
          name={`${prefix}.maxUnhealthy`}
          label="Unhealthy limit"
          placeholder="100%"
          help="When more machines are unhealthy, none is repaired. Give a number or a percentage. The default is 100%."
        />
        <TextControl
          name={`${prefix}.unhealthyRange`}
          label="Unhealthy range"
          help="Machines are repaired only while this many are unhealthy, such as 1-3. It overrides the limit."
        />
        {neverRepairs && <Alert severity="warning">{describeZeroLimit(neverRepairs)}</Alert>}
      </FieldSection>
    </>
  );
}

export function HealthCheckTab(): ReactNode {
  const { form } = useGroupDraft();
  const { getValues } = useFormContext<FormValues>();
  const { fields, replace } = useFieldArray<FormValues, 'healthChecks'>({ name: 'healthChecks' });
  const error = useFormState<FormValues>({ name: 'healthChecks' }).errors.healthChecks?.message;
  // Turning the check off and on again brings back what it had.
  const [whenOn, setWhenOn] = useState([starterCheck(form.newCheckName)]);
  if (form.unsupported.healthChecks) return <Alert severity="info">{form.unsupported.healthChecks}</Alert>;

  function toggle(on: boolean): void {
    if (!on) setWhenOn(getValues('healthChecks'));
    replace(on ? whenOn : []);
  }

  return (
    <>
      <FormControlLabel
        label="Health check: replace machines that stay unhealthy"
        control={<Switch checked={fields.length > 0} onChange={(_, on) => toggle(on)} />}
      />
      {error && <Alert severity="error">{error}</Alert>}
      {form.watchedBy.length > 0 && (
        <Alert severity="info">The group will be watched by {nameList(form.watchedBy)} in any case.</Alert>
      )}
      {fields.map(({ id, name }, index) => (
        <CheckFields key={id} index={index} name={name} />
      ))}
      {fields.length > 0 && !form.controlPlane && (
        <FieldSection>
          <SettingField name="maxInFlight" />
        </FieldSection>
      )}
    </>
  );
}
