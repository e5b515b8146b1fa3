'use client';

import Stack from '@mui/material/Stack';
import Typography from '@mui/material/Typography';
import type { ReactNode } from 'react';
import { useListing } from '@/components/data/listing';
import { Age } from '@/components/ui/Age';
import { DataTable, type Column } from '@/components/ui/DataTable';
import { EmptyState } from '@/components/ui/EmptyState';
import { PageHeader } from '@/components/ui/PageHeader';
import { PageLink } from '@/components/ui/PageLink';
import { SearchField } from '@/components/ui/SearchField';
import { Status } from '@/components/ui/Status';
import { rootUrl } from '@/lib/api/route-url';
import { clusterKey, LOCAL_CLUSTER } from '@/lib/kube/cluster-ref';
import { pageUrl } from '@/lib/api/urls';
import type { ClusterRow, ReadyCount } from '@/lib/features/clusters/cluster-row';

function readyText({ ready, desired }: ReadyCount): ReactNode {
  return ready === null && desired === null ? null : (
    <span style={{ whiteSpace: 'nowrap' }}>{`${ready ?? '?'}/${desired ?? '?'} Ready`}</span>
  );
}

function Condition({ trouble, activity, controlPlane, workers }: ClusterRow): ReactNode {
  const known = controlPlane.ready !== null || workers.ready !== null;
  return (
    <Stack sx={{ py: 0.5 }}>
      {trouble.map((text) => (
        <Status key={text} tone="error">
          {text}
        </Status>
      ))}
      {activity.map((text) => (
        <Status key={text} tone={text === 'Frozen' ? 'paused' : 'busy'}>
          {text}
        </Status>
      ))}
      {trouble.length + activity.length === 0 && (
        <Status tone={known ? 'good' : 'unknown'}>{known ? 'Healthy' : 'Unknown'}</Status>
      )}
    </Stack>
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
  { label: 'Status', cell: (row) => <Condition {...row} /> },
  { label: 'Control plane', align: 'right', cell: ({ controlPlane }) => readyText(controlPlane) },
  { label: 'Workers', align: 'right', cell: ({ workers }) => readyText(workers) },
  { label: 'Namespace', sort: 'namespace', cell: ({ namespace }) => namespace },
  {
    label: 'Provider',
    sort: 'provider',
    cell: ({ provider, clusterClass }) =>
      [provider, clusterClass && `class ${clusterClass}`].filter(Boolean).join(' · ') || null,
  },
  { label: 'Version', sort: 'version', cell: ({ version }) => version },
  { label: 'Age', sort: 'createdAt', align: 'right', cell: ({ createdAt }) => <Age since={createdAt} /> },
];

export function ClustersPage(): ReactNode {
  const list = useListing((query) => rootUrl('clusters', query));
  return (
    <>
      <PageHeader title="Clusters" actions={<SearchField label="Search clusters" />} />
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
