import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import Typography from '@mui/material/Typography';
import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { NEW_HISTORY_ENTRY } from '@/components/data/dialog-params';
import { useListing } from '@/components/data/listing';
import { useCluster } from '@/components/data/cluster';
import { DataTable, type Column } from '@/components/ui/DataTable';
import { EmptyState } from '@/components/ui/EmptyState';
import { PageLink } from '@/components/ui/PageLink';
import { SearchField } from '@/components/ui/SearchField';
import { Status } from '@/components/ui/Status';
import { clusterUrl } from '@/lib/api/route-url';
import { NO_CLUSTER_LEVEL } from '@/lib/features/placement/rule';
import type { NamespaceRow } from '@/lib/features/placement/view';
import { pageUrl } from '@/lib/api/urls';
import { NamespaceTerms } from './RuleText';

function Attention({ counts, rule }: NamespaceRow): ReactNode {
  if (!counts) return <Status tone="unknown">Not known</Status>;
  const { workloads, placed, failed, pending, outOfSync } = counts;
  // Without terms, trouble with a workload is none of placement's doing.
  if (workloads === 0 || (rule && placed + outOfSync === 0)) return '–';
  if (failed + pending + outOfSync === 0)
    return <Status tone={rule ? 'good' : 'unknown'}>{rule ? 'In sync' : 'Not known'}</Status>;
  return (
    <Box sx={{ display: 'flex', columnGap: 1.5, flexWrap: 'wrap' }}>
      {failed > 0 && <Status tone="error">{failed} failed</Status>}
      {pending > 0 && <Status tone="warning">{pending} with Pending pods</Status>}
      {outOfSync > 0 && <Status tone="warning">{outOfSync} out of sync</Status>}
    </Box>
  );
}

export function NamespaceList(): ReactNode {
  const cluster = useCluster();
  const [, setEdit] = useQueryState('edit');
  const list = useListing((query) => clusterUrl(cluster, 'placement', query));
  const columns: Column<NamespaceRow>[] = [
    {
      label: 'Namespace',
      sort: 'name',
      cell: ({ name }) => (
        <PageLink href={pageUrl.cluster(cluster, 'placement', { namespace: name })}>{name}</PageLink>
      ),
    },
    { label: 'Terms', cell: (row) => <NamespaceTerms {...row} /> },
    { label: 'Workloads', sort: 'workloads', align: 'right', cell: ({ counts }) => counts?.workloads },
    { label: 'Status', cell: (row) => <Attention {...row} /> },
    {
      label: 'Actions',
      labelHidden: true,
      align: 'right',
      cell: ({ name }) => <Button onClick={() => void setEdit(name, NEW_HISTORY_ENTRY)}>Edit terms</Button>,
    },
  ];
  return (
    <>
      <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 2 }}>
        <SearchField label="Search namespaces and workloads" />
        <Typography variant="body2" color="textSecondary" sx={{ flex: '1 1 320px' }}>
          {NO_CLUSTER_LEVEL}
        </Typography>
      </Box>
      <DataTable
        label="Namespaces"
        list={list}
        columns={columns}
        keyOf={({ name }) => name}
        empty={<EmptyState title="No namespace can be seen" />}
      />
    </>
  );
}
