'use client';

import Box from '@mui/material/Box';
import Chip from '@mui/material/Chip';
import Stack from '@mui/material/Stack';
import Typography from '@mui/material/Typography';
import { uniq } from 'es-toolkit';
import { parseAsString, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { useListing } from '@/components/data/listing';
import { Age } from '@/components/ui/Age';
import { DataTable, type Column } from '@/components/ui/DataTable';
import { EmptyState } from '@/components/ui/EmptyState';
import { PageHeader } from '@/components/ui/PageHeader';
import { PageLink } from '@/components/ui/PageLink';
import { SearchField } from '@/components/ui/SearchField';
import { SecondaryText } from '@/components/ui/SecondaryText';
import { Status } from '@/components/ui/Status';
import { rootUrl } from '@/lib/api/route-url';
import { clusterKey, LOCAL_CLUSTER } from '@/lib/kube/cluster-ref';
import { pageUrl } from '@/lib/api/urls';
import type { ClusterRow, ReadyCount } from '@/lib/features/clusters/cluster-row';
import { SelectorField } from './SelectorField';

const MOST_LINES = 3;

function readyText({ ready, desired }: ReadyCount): ReactNode {
  return ready === null && desired === null ? null : (
    <span style={{ whiteSpace: 'nowrap' }}>{`${ready ?? '?'}/${desired ?? '?'} Ready`}</span>
  );
}

function Condition({ trouble, activity, controlPlane, workers }: ClusterRow): ReactNode {
  const known = controlPlane.ready !== null || workers.ready !== null;
  const more = trouble.length + activity.length - MOST_LINES;
  return (
    <Stack sx={{ py: 0.5 }}>
      {trouble.slice(0, MOST_LINES).map((text) => (
        <Status key={text} tone="error">
          {text}
        </Status>
      ))}
      {activity.slice(0, Math.max(MOST_LINES - trouble.length, 0)).map((text) => (
        <Status key={text} tone={text === 'Frozen' ? 'paused' : 'busy'}>
          {text}
        </Status>
      ))}
      {more > 0 && <SecondaryText>and {more} more</SecondaryText>}
      {trouble.length + activity.length === 0 && (
        <Status tone={known ? 'good' : 'unknown'}>{known ? 'Healthy' : 'Unknown'}</Status>
      )}
    </Stack>
  );
}

/** Cluster API's own labels are the same everywhere. A click filters by one. */
function Labels({ labels }: ClusterRow): ReactNode {
  const [, setSelector] = useQueryState('selector');
  const own = Object.entries(labels).filter(([key]) => !key.includes('cluster.x-k8s.io/'));
  return (
    <Box
      sx={{
        display: 'flex',
        flexWrap: 'wrap',
        gap: 0.5,
        py: 0.5,
        maxWidth: '22vw',
        minWidth: own.length > 1 ? 220 : 0,
      }}
    >
      {own.map(([key, value]) => (
        <Chip
          key={key}
          variant="outlined"
          label={`${key}=${value}`}
          onClick={() => void setSelector(`${key}=${value}`)}
        />
      ))}
    </Box>
  );
}

const COLUMNS: Column<ClusterRow>[] = [
  {
    label: 'Name',
    sort: 'name',
    cell: (row) => (
      <PageLink href={pageUrl.home(row)} sx={{ fontWeight: 600 }}>
        {row.name}
      </PageLink>
    ),
  },
  { label: 'Status', sort: 'status', cell: (row) => <Condition {...row} /> },
  { label: 'Control plane', align: 'right', cell: ({ controlPlane }) => readyText(controlPlane) },
  { label: 'Workers', align: 'right', cell: ({ workers }) => readyText(workers) },
  { label: 'Namespace', sort: 'namespace', cell: ({ namespace }) => namespace },
  {
    label: 'Provider',
    sort: 'provider',
    cell: ({ provider, clusterClass }) =>
      (provider ?? clusterClass) && (
        <Stack sx={{ whiteSpace: 'nowrap' }}>
          {provider}
          {clusterClass && <SecondaryText>class {clusterClass}</SecondaryText>}
        </Stack>
      ),
  },
  {
    label: 'Version',
    sort: 'version',
    cell: ({ versions }) => uniq([versions[0], versions.at(-1)]).join(' – ') || null,
  },
  { label: 'Labels', cell: (row) => <Labels {...row} /> },
  {
    label: 'Age',
    minor: true,
    sort: 'createdAt',
    align: 'right',
    cell: ({ createdAt }) => <Age since={createdAt} />,
  },
];

export function ClustersPage(): ReactNode {
  const list = useListing((query) => rootUrl('clusters', { ...query, sort: query.sort ?? 'status' }), {
    selector: parseAsString,
  });
  return (
    <>
      <PageHeader
        title="Clusters"
        actions={
          <>
            <SearchField label="Search clusters" />
            <SelectorField
              value={list.filters.selector}
              onChange={(selector) => list.setFilters({ selector })}
            />
          </>
        }
      />
      <DataTable
        label="Clusters"
        list={list}
        columns={COLUMNS}
        keyOf={clusterKey}
        empty={
          <EmptyState title="No clusters">
            This management cluster has no Cluster objects. To look at another, start Nodedeck with --context.
          </EmptyState>
        }
      />
      <Typography variant="body2" color="textSecondary">
        The cluster that the kubeconfig points at also opens without Cluster API, as{' '}
        <PageLink href={pageUrl.home(LOCAL_CLUSTER)} underline="always">
          local
        </PageLink>
        .
      </Typography>
    </>
  );
}
