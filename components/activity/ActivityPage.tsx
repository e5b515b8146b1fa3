'use client';

import Box from '@mui/material/Box';
import Checkbox from '@mui/material/Checkbox';
import FormControlLabel from '@mui/material/FormControlLabel';
import Typography from '@mui/material/Typography';
import { parseAsStringLiteral } from 'nuqs';
import type { ReactNode } from 'react';
import { useListing, type FiltersOf } from '@/components/data/listing';
import { useLive, usePolledList } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { WorkloadObjectLink } from '@/components/diagnosis/WorkloadObjectLink';
import { YamlLink } from '@/components/resources/YamlLink';
import { Age } from '@/components/ui/Age';
import { DataTable, type Column } from '@/components/ui/DataTable';
import { EmptyState } from '@/components/ui/EmptyState';
import { GroupLink } from '@/components/ui/GroupLink';
import { NodeLink } from '@/components/ui/NodeLink';
import { PageHeader } from '@/components/ui/PageHeader';
import { SearchField } from '@/components/ui/SearchField';
import { SecondaryText } from '@/components/ui/SecondaryText';
import { Status } from '@/components/ui/Status';
import { clusterUrl } from '@/lib/api/route-url';
import type { ActivityRow } from '@/lib/features/activity/activity-row';
import { isLocal } from '@/lib/kube/cluster-ref';
import type { ObjectRef } from '@/lib/kube/object';

const MOST_OBJECTS = 3;

function what({ user, warning, reason, summary }: ActivityRow): ReactNode {
  const ofChange = reason === 'Changed' ? 'good' : 'warning';
  return (
    <Box sx={{ py: 0.5, overflowWrap: 'anywhere' }}>
      <Status tone={user ? ofChange : warning ? 'warning' : 'info'}>{summary}</Status>
    </Box>
  );
}

function ObjectLink({ object }: { object: ObjectRef }): ReactNode {
  const { kind, name } = object;
  const cluster = useCluster();
  const groups = useLive(isLocal(cluster) ? undefined : clusterUrl(cluster, 'groups')).data?.items;
  const group = groups?.find((each) => each.kind === kind && each.objectName === name);
  if (group) return <GroupLink name={group.name} />;
  if (kind === 'Node' || kind === 'Machine') return <NodeLink name={name} />;
  return object.group.endsWith('cluster.x-k8s.io') ? (
    <YamlLink object={object}>{name}</YamlLink>
  ) : (
    <WorkloadObjectLink object={object} />
  );
}

function objects({ refs }: ActivityRow): ReactNode {
  return (
    <Box sx={{ py: 0.5 }}>
      {refs.slice(0, MOST_OBJECTS).map((ref) => (
        <Box key={`${ref.kind} ${ref.name}`} sx={{ display: 'flex', flexWrap: 'wrap', columnGap: 0.5 }}>
          <SecondaryText>{ref.kind}</SecondaryText> <ObjectLink object={ref} />
        </Box>
      ))}
      {refs.length > MOST_OBJECTS && <SecondaryText>and {refs.length - MOST_OBJECTS} more</SecondaryText>}
    </Box>
  );
}

const COLUMNS: Column<ActivityRow>[] = [
  { label: 'Age', sort: 'lastSeenAt', align: 'right', cell: ({ lastSeenAt }) => <Age since={lastSeenAt} /> },
  {
    label: 'Who',
    sort: 'user',
    cell: ({ user, source }) => (user ? <b>{user}</b> : (source ?? 'Cluster API')),
  },
  { label: 'What', cell: what },
  { label: 'Objects', cell: objects },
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
