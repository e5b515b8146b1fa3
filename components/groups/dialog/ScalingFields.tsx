import Alert from '@mui/material/Alert';
import type { ReactNode } from 'react';
import { useWatch } from 'react-hook-form';
import { CheckControl, FieldSection, RadioControl, TextControl } from '@/components/ui/fields';
import { outsideRange } from '@/lib/features/groups/advice';
import type { FormValues } from '@/lib/features/groups/form-values';
import {
  describeOutsideRange,
  describeQuorum,
  NO_AUTOSCALER,
} from '@/lib/features/groups/wording/consequences';
import { useGroupDraft } from './context';
import { SettingField } from './SettingField';

const METHODS = [
  { value: 'Manual', help: 'You set the number of nodes.' },
  { value: 'Automatic', help: 'The Cluster Autoscaler adds and removes nodes within a range.' },
];

export function WorkerScaling(): ReactNode {
  const { form, reading, live } = useGroupDraft();
  const method = useWatch<FormValues, 'method'>({ name: 'method' });
  if (reading.settings.useAsTemplateOnly)
    return (
      <Alert role="note" severity="info">
        As a template only, it has no nodes and no autoscaling range.
      </Alert>
    );

  const obstacle = form.unsupported.autoscaling;
  const outside = live && outsideRange(live.desired, reading.settings.autoscaling, form.topology);
  return (
    <FieldSection>
      <RadioControl name="method" label="Scaling method" options={METHODS} obstacle={obstacle} />
      {method === 'Manual' ? (
        <SettingField name="replicas" />
      ) : (
        <>
          <TextControl
            name="autoscaling.min"
            label="Minimum nodes"
            help="Give 2 or more, so that one node can fail."
            obstacle={obstacle}
          />
          <TextControl
            name="autoscaling.max"
            label="Maximum nodes"
            help="The autoscaler adds no more than this."
            obstacle={obstacle}
          />
          <CheckControl name="allowFewerThanTwo" label="Allow fewer than 2" obstacle={obstacle} />
          {outside && <Alert severity="warning">{describeOutsideRange(outside)}</Alert>}
          {form.autoscalerRuns === false && <Alert severity="warning">{NO_AUTOSCALER}</Alert>}
        </>
      )}
    </FieldSection>
  );
}

export function ControlPlaneScaling(): ReactNode {
  const { form, reading, live } = useGroupDraft();
  const { replicas } = reading.settings;
  const shrinks = (replicas ?? Infinity) < (form.values.replicas ?? 0);
  const expiry = live?.certificatesExpireAt?.slice(0, 10);
  return (
    <FieldSection title="Size">
      <SettingField
        name="replicas"
        help={form.hostsEtcd ? 'Give an odd number of nodes, 1 or more.' : 'Give 1 or more nodes.'}
      />
      {form.hostsEtcd && !!replicas && (
        <Alert role="note" severity={replicas > 3 ? 'warning' : 'info'}>
          {describeQuorum(replicas)}
        </Alert>
      )}
      {shrinks && <Alert severity="warning">Shrinking the control plane lowers its fault tolerance.</Alert>}
      {expiry && (
        <Alert role="note" severity="info">
          The first certificates expire on {expiry}. Replacing a machine renews its own.
        </Alert>
      )}
    </FieldSection>
  );
}
