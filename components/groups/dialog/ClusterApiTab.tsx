import Alert from '@mui/material/Alert';
import Stack from '@mui/material/Stack';
import type { ComponentProps, ReactNode } from 'react';
import { useFormState } from 'react-hook-form';
import { FamilyFields } from '@/components/groups/family/FamilyFields';
import { InheritanceMarks } from '@/components/groups/family/InheritanceMarks';
import { Disclosure } from '@/components/ui/Disclosure';
import { CodeControl, FieldSection, RadioControl, TextControl } from '@/components/ui/fields';
import { EntriesControl } from '@/components/ui/RowsControl';
import { Status } from '@/components/ui/Status';
import { DELETE_ORDERS, type SettingName } from '@/lib/capi/settings/values';
import type { FormValues } from '@/lib/features/groups/form-values';
import { useGroupDraft } from './context';
import { ControlPlaneScaling, WorkerScaling } from './ScalingFields';
import { SettingField } from './SettingField';
import { VersionFields } from './VersionFields';

const STRATEGIES = [
  {
    value: 'RollingUpdate',
    help: 'Recommended. After a change, new machines replace the old ones a few at a time.',
  },
  { value: 'OnDelete', help: 'After a change, nothing is replaced until a machine is deleted.' },
];

const DELETE_ORDER_OPTIONS = [
  { value: '', label: 'Default (Random)' },
  ...DELETE_ORDERS.map((value) => ({ value })),
];

/** Rare settings. They unfold by themselves when one of them has an error. */
function Folded({
  label,
  fields,
  children,
}: {
  label: string;
  fields: SettingName[];
  children?: ReactNode;
}): ReactNode {
  const { errors } = useFormState<FormValues>();
  const hasError = fields.some((name) => name in errors);
  return (
    <Disclosure
      label={label}
      demandsAttention={hasError}
      aside={(open) => hasError && !open && <Status tone="error">Has an error</Status>}
    >
      <Stack spacing={2.5}>{children}</Stack>
    </Disclosure>
  );
}

function FoldedFields({
  label,
  fields,
}: {
  label: string;
  fields: ComponentProps<typeof SettingField>['name'][];
}): ReactNode {
  return (
    <Folded label={label} fields={fields}>
      <FieldSection>
        {fields.map((name) => (
          <SettingField
            key={name}
            name={name}
            options={name === 'deleteOrder' ? DELETE_ORDER_OPTIONS : undefined}
          />
        ))}
      </FieldSection>
    </Folded>
  );
}

function WorkerRollout(): ReactNode {
  const { form, reading } = useGroupDraft();
  return (
    <FieldSection>
      <RadioControl
        name="strategy"
        label="Strategy"
        options={STRATEGIES}
        obstacle={form.unsupported.strategy}
      />
      {reading.settings.strategy !== 'OnDelete' && (
        <>
          <SettingField name="maxSurge" />
          <SettingField name="maxUnavailable" />
        </>
      )}
    </FieldSection>
  );
}

function ControlPlaneRollout(): ReactNode {
  const { strategy } = useGroupDraft().form.values;
  return (
    <FieldSection title={`Strategy: ${strategy ?? 'RollingUpdate'}`}>
      <SettingField
        name="maxSurge"
        help="With 1, which is the default, a machine is added first. With 0, one is removed first. A percentage must come to 0 or 1."
      />
    </FieldSection>
  );
}

function ZoneField(): ReactNode {
  const { failureDomains } = useGroupDraft().form;
  const domains =
    failureDomains.length > 0
      ? [{ value: '', label: 'Any' }, ...failureDomains.map((value) => ({ value }))]
      : undefined;
  return <SettingField name="failureDomain" options={domains} />;
}

function LabelFields(): ReactNode {
  const { unsupported } = useGroupDraft().form;
  return (
    <>
      <FieldSection title="Nodes">
        <TextControl
          name="roles"
          label="Roles"
          placeholder="ingress, gpu"
          help="Each role becomes a label under node-role.kubernetes.io/. No machine is replaced."
          obstacle={unsupported.roles}
        />
      </FieldSection>
      <EntriesControl
        name="nodeLabels"
        label="Node labels"
        noun="label"
        obstacle={unsupported.nodeLabels}
        help="Keys under node.cluster.x-k8s.io/ or node-restriction.kubernetes.io/ change in place. Other keys replace the machines."
      />
    </>
  );
}

function RareFields(): ReactNode {
  const { unsupported, controlPlane } = useGroupDraft().form;
  return (
    <div>
      {controlPlane ? (
        <FoldedFields label="Remediation" fields={['maxRetry', 'retryPeriod', 'minHealthyPeriod']} />
      ) : (
        <FoldedFields
          label="More about rollouts"
          fields={['minReadySeconds', 'progressDeadlineSeconds', 'revisionHistoryLimit', 'deleteOrder']}
        />
      )}
      <FoldedFields
        label="When a machine is removed"
        fields={['nodeDrainTimeout', 'nodeVolumeDetachTimeout', 'nodeDeletionTimeout']}
      />
      <Folded
        label={controlPlane ? 'Annotations' : 'Annotations and a script'}
        fields={['nodeAnnotations', 'startupScript']}
      >
        <EntriesControl
          name="nodeAnnotations"
          label="Node annotations"
          noun="annotation"
          obstacle={unsupported.nodeAnnotations}
          help="Keys under node.cluster.x-k8s.io/ change in place. Other keys replace the machines."
        />
        {!controlPlane && (
          <CodeControl
            name="startupScript"
            label="Start-up script"
            obstacle={unsupported.startupScript}
            help="Runs as root, once, before a machine joins. A change replaces the machines."
          />
        )}
      </Folded>
    </div>
  );
}

export function ClusterApiTab(): ReactNode {
  const { kind, controlPlane, hosted, role } = useGroupDraft().form;
  const scaling = controlPlane ? <ControlPlaneScaling /> : <WorkerScaling />;
  if (role === 'pool') {
    return (
      <>
        {scaling}
        <Alert severity="info">
          A {kind} can only be scaled here. Its rollouts, version, labels, taints and health checks are not
          supported.
        </Alert>
      </>
    );
  }
  if (hosted) {
    return (
      <>
        <Alert role="note" severity="info">
          This {kind} has no machines of its own, so it has no settings for rollouts, repairs or nodes.
        </Alert>
        {scaling}
        <VersionFields />
      </>
    );
  }
  return (
    <InheritanceMarks>
      {scaling}
      <VersionFields zone={!controlPlane && <ZoneField />} />
      {controlPlane ? <ControlPlaneRollout /> : <WorkerRollout />}
      <LabelFields />
      {!controlPlane && <FamilyFields />}
      <RareFields />
    </InheritanceMarks>
  );
}
