'use client';

import Box from '@mui/material/Box';
import Checkbox from '@mui/material/Checkbox';
import FormControlLabel from '@mui/material/FormControlLabel';
import Typography from '@mui/material/Typography';
import { parseAsStringLiteral } from 'nuqs';
import type { ReactNode } from 'react';
import { useListing, type FiltersOf } from '@/components/data/listing';
import { usePolledList } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { Age } from '@/components/ui/Age';
import { DataTable, type Column } from '@/components/ui/DataTable';
import { EmptyState } from '@/components/ui/EmptyState';
import { PageHeader } from '@/components/ui/PageHeader';
import { SearchField } from '@/components/ui/SearchField';
import { Status } from '@/components/ui/Status';
import { clusterUrl } from '@/lib/api/route-url';
import { nameList } from '@/lib/base/text';
import type { ActivityRow } from '@/lib/features/activity/activity-row';

function what({ user, warning, reason, message }: ActivityRow): ReactNode {
  if (user) return <Status tone="good">{message.replace(`, by ${user}`, '')}</Status>;
  return <Status tone={warning ? 'warning' : 'info'}>{`${reason}: ${message}`}</Status>;
}

const COLUMNS: Column<ActivityRow>[] = [
  { label: 'Age', sort: 'lastSeenAt', align: 'right', cell: ({ lastSeenAt }) => <Age since={lastSeenAt} /> },
  {
    label: 'Who',
    sort: 'user',
    cell: ({ user, source }) => (user ? <b>{user}</b> : (source ?? 'Cluster API')),
  },
  { label: 'What', cell: what },
  { label: 'Objects', cell: ({ objects }) => nameList(objects, 3) },
];

const FILTERS = { only: parseAsStringLiteral(['changes']) } satisfies FiltersOf<'activity'>;

export function ActivityPage(): ReactNode {
  const cluster = useCluster();

  const list = useListing((query) => clusterUrl(cluster, 'activity', query), FILTERS, usePolledList);
  const since = list.query.data?.reachesBackTo;
  return (
    <>
      <PageHeader title="Activity" />
      <Box sx={{ display: 'flex', gap: 2 }}>
        <SearchField label="Search activity" />
        <FormControlLabel
          label="Only changes made in Nodedeck"
          control={
            <Checkbox
              checked={!!list.filters.only}
              onChange={(_, on) => list.setFilters({ only: on ? 'changes' : null })}
            />
          }
        />
      </Box>
      <Typography variant="body2" color="textSecondary">
        {since && (
          <>
            This reaches back <Age since={since} />.{' '}
          </>
        )}
        A cluster keeps events for an hour by default. Nodedeck&apos;s log has every change, refused ones too.
      </Typography>
      <DataTable
        label="Events"
        list={list}
        columns={COLUMNS}
        keyOf={({ uid }) => uid}
        empty={<EmptyState title="Nothing has happened lately" />}
      />
    </>
  );
}
