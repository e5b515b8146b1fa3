import Alert from '@mui/material/Alert';
import type { ReactNode } from 'react';
import { FamilyFields } from '@/components/groups/family/FamilyFields';
import { InheritanceMarks } from '@/components/groups/family/InheritanceMarks';
import { CodeControl, FieldSection, RadioControl, TextControl } from '@/components/ui/fields';
import { EntriesControl } from '@/components/ui/RowsControl';
import { DELETE_ORDERS } from '@/lib/capi/settings/values';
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
      <SettingField name="minReadySeconds" />
      <SettingField name="progressDeadlineSeconds" />
      <SettingField name="revisionHistoryLimit" />
      <SettingField name="deleteOrder" options={DELETE_ORDER_OPTIONS} />
    </FieldSection>
  );
}

function ControlPlaneRollout(): ReactNode {
  const { strategy } = useGroupDraft().form.values;
  return (
    <>
      <FieldSection title={`Strategy: ${strategy ?? 'RollingUpdate'}`}>
        <SettingField
          name="maxSurge"
          help="1 adds a machine first, 0 removes one first. A percentage must come to one of them. Default 1."
        />
      </FieldSection>
      <FieldSection title="Remediation">
        <SettingField name="maxRetry" />
        <SettingField name="retryPeriod" />
        <SettingField name="minHealthyPeriod" />
      </FieldSection>
    </>
  );
}

function NodeFields(): ReactNode {
  const { unsupported, controlPlane, failureDomains } = useGroupDraft().form;
  const domains =
    failureDomains.length > 0
      ? [{ value: '', label: 'Any' }, ...failureDomains.map((value) => ({ value }))]
      : undefined;
  return (
    <>
      <FieldSection title="Nodes">
        <TextControl
          name="roles"
          label="Roles"
          placeholder="ingress, gpu"
          help="Each becomes the label node-role.kubernetes.io/…, in place."
          obstacle={unsupported.roles}
        />
        {!controlPlane && <SettingField name="failureDomain" options={domains} />}
      </FieldSection>
      <EntriesControl
        name="nodeLabels"
        label="Node labels"
        noun="label"
        obstacle={unsupported.nodeLabels}
        help="Keys under node.cluster.x-k8s.io/ or node-restriction.kubernetes.io/ change in place. Others take a rollout."
      />
      <EntriesControl
        name="nodeAnnotations"
        label="Node annotations"
        noun="annotation"
        obstacle={unsupported.nodeAnnotations}
        help="Keys under node.cluster.x-k8s.io/ change in place. Others take a rollout."
      />
      {!controlPlane && (
        <CodeControl
          name="startupScript"
          label="Start-up script"
          obstacle={unsupported.startupScript}
          help="Runs as root, once, before a machine joins. A change replaces the machines."
        />
      )}
    </>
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
      {!controlPlane && <FamilyFields />}
      {scaling}
      {controlPlane ? <ControlPlaneRollout /> : <WorkerRollout />}
      <FieldSection title="When a machine is removed">
        <SettingField name="nodeDrainTimeout" />
        <SettingField name="nodeVolumeDetachTimeout" />
        <SettingField name="nodeDeletionTimeout" />
      </FieldSection>
      <VersionFields />
      <NodeFields />
    </InheritanceMarks>
  );
}
