import type { ReactNode } from 'react';
import { TextControl, type Option } from '@/components/ui/fields';
import { SETTING_LABELS } from '@/lib/changes/group/describe';
import { placeholderOf, type TextSetting } from '@/lib/changes/group/form-values';
import { useGroupDraft } from './context';

const HELP: Partial<Record<TextSetting, string>> = {
  replicas: 'Nodes, 0 or more.',
  maxSurge: 'Extra machines during a rollout: a number or a percentage. Default 1.',
  maxUnavailable: 'Machines that may be missing: a number or a percentage. Default 0.',
  minReadySeconds: 'Seconds that a node must be Ready to count as available. Default 0.',
  nodeDrainTimeout: 'How long a drain may take, as 90s or 5m. Default 0, which is no limit.',
  nodeVolumeDetachTimeout: 'How long to wait for volumes to detach. Default 0, which is no limit.',
  nodeDeletionTimeout: 'How long to retry deleting the Node. Default 10s; 0 retries for ever.',
  progressDeadlineSeconds: 'Seconds without progress until a rollout shows as stalled. Default 600.',
  revisionHistoryLimit: 'Earlier revisions to keep. Default 1.',
  deleteOrder: 'Which healthy machine goes first when the group shrinks.',
  failureDomain: 'The zone of all its machines. A change replaces them.',
  version: 'A change replaces every machine.',
  maxRetry: 'Attempts to repair a machine that keeps failing. Empty is unlimited.',
  retryPeriod: 'The wait between attempts, as 90s or 5m. Default 0, which is immediately.',
  minHealthyPeriod: 'A failure within this time of a repair counts as a retry. Default 1h.',
  maxInFlight: 'A number or a percentage of the machines. Empty is unlimited.',
};

/** The field of a one-line setting, with its label, default and help, or the reason why it is disabled. */
export function SettingField({
  name,
  help = HELP[name],
  options,
}: {
  name: TextSetting;
  help?: string;
  options?: Option[];
}): ReactNode {
  const { unsupported } = useGroupDraft().form;
  return (
    <TextControl
      name={name}
      label={SETTING_LABELS[name]}
      placeholder={placeholderOf(name)}
      help={help}
      obstacle={unsupported[name]}
      options={options}
    />
  );
}
