import Typography from '@mui/material/Typography';
import type { ReactNode } from 'react';
import type { Column } from '@/components/ui/DataTable';
import { Status, type Tone } from '@/components/ui/Status';
import type { Sync, WorkloadRow } from '@/lib/features/placement/view';
import { RuleText } from './RuleText';

type Shown = [tone: Tone, word: string, detail?: string];

const SYNC: Record<Sync, Shown> = {
  'in-sync': ['good', 'In sync'],
  behind: ['warning', 'Out of sync', 'New, or missed a change'],
  overwritten: ['warning', 'Out of sync', 'Template overwritten'],
  unreadable: ['error', 'Unreadable', 'Its annotation cannot be read'],
  unknown: ['unknown', 'Not known'],
};

function progressOf({ progress, pods, pendingPods, held }: WorkloadRow): Shown {
  const ready = pods ? `${pods.ready} of ${pods.desired} ready` : undefined;
  const updated = pods ? `${pods.updated} of ${pods.desired} updated` : undefined;
  switch (progress) {
    case 'failed':
      return ['error', 'Failed', ready];
    case 'pending':
      return ['warning', `${pendingPods} Pending`, ready];
    case 'restarting':
      return ['busy', 'Restarting', updated];
    case 'waiting':
      return ['paused', `Follows ${held}`, updated];
    case 'settled':
      return pods && ready
        ? [pods.ready < pods.desired ? 'waiting' : 'good', ready]
        : ['info', 'On a schedule'];
  }
}

function cellOf([tone, word, detail]: Shown): ReactNode {
  return (
    <div style={{ whiteSpace: 'nowrap' }}>
      <Status tone={tone}>{word}</Status>
      <Typography variant="caption" color="textSecondary" component="div" sx={{ pl: 2.5 }}>
        {detail}
      </Typography>
    </div>
  );
}

export const WORKLOAD_COLUMNS: Column<WorkloadRow>[] = [
  { label: 'Name', sort: 'name', cell: ({ name }) => <span style={{ whiteSpace: 'nowrap' }}>{name}</span> },
  { label: 'Kind', sort: 'kind', cell: ({ kind }) => kind },
  { label: 'Own terms', cell: ({ own }) => <RuleText {...own} none="None" /> },
  {
    label: 'Resolved terms',
    cell: ({ resolved, nodeSelector }) => (
      <RuleText {...resolved} nodeSelector={nodeSelector} none="Any node" />
    ),
  },
  {
    label: 'Nodes',
    sort: 'matchingNodes',
    align: 'right',
    cell: ({ matchingNodes }) => (matchingNodes === 0 ? <Status tone="warning">0</Status> : matchingNodes),
  },
  { label: 'Template', sort: 'sync', cell: ({ sync }) => cellOf(SYNC[sync]) },
  { label: 'Pods', sort: 'progress', cell: (row) => cellOf(progressOf(row)) },
];
