import Box from '@mui/material/Box';
import type { ReactNode } from 'react';
import type { ListOf } from '@/components/data/listing';
import { DataTable, type Column } from '@/components/ui/DataTable';
import { EmptyState } from '@/components/ui/EmptyState';
import { StateNotice } from '@/components/ui/StateNotice';
import { Status, type Tone } from '@/components/ui/Status';
import type { TimelineListing, TimelineRow } from '@/lib/features/timeline/view';

/** In the reader's own time zone, since the question is what happened last night. */
export const MOMENT = new Intl.DateTimeFormat('en-GB', {
  day: 'numeric',
  month: 'short',
  hour: '2-digit',
  minute: '2-digit',
});

const TONES: Record<TimelineRow['kind'], Tone> = {
  changed: 'busy',
  'machine-added': 'info',
  'machine-removed': 'info',
  'node-not-ready': 'warning',
  'node-ready': 'good',
  stalled: 'error',
  'stall-ended': 'good',
  'first-seen': 'waiting',
  gap: 'unknown',
};

const COLUMNS: Column<TimelineRow>[] = [
  {
    label: 'When',
    sort: 'at',
    cell: ({ at }) => (
      <time dateTime={at} title={at} style={{ whiteSpace: 'nowrap' }}>
        {MOMENT.format(new Date(at))}
      </time>
    ),
  },
  {
    label: 'What happened',
    cell: ({ kind, message }) => (
      <Box sx={{ py: 0.5, overflowWrap: 'anywhere' }}>
        <Status tone={TONES[kind]}>{message}</Status>
      </Box>
    ),
  },
];

export function TimelineTable({ list }: { list: ListOf<TimelineListing> }): ReactNode {
  const { data } = list.query;
  if (data?.state === 'absent') return <StateNotice subject="Entries" freshness={data} />;
  return (
    <DataTable
      label="Entries"
      list={list}
      columns={COLUMNS}
      keyOf={({ at, message }) => `${at} ${message}`}
      empty={<EmptyState title="Nothing has happened in the time that is kept" />}
    />
  );
}
