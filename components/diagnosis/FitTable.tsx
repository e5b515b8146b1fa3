import Box from '@mui/material/Box';
import type { ReactNode } from 'react';
import { useLive } from '@/components/data/api';
import { useLocalListing } from '@/components/data/local-listing';
import { useCluster } from '@/components/data/url-state';
import { DataTable, type Column } from '@/components/ui/DataTable';
import { EmptyState } from '@/components/ui/EmptyState';
import { Status } from '@/components/ui/Status';
import type { FitListing, GroupFit } from '@/lib/diagnosis/group-fit';
import { nameList } from '@/lib/text';
import { apiUrl } from '@/lib/urls';

function Verdict({ fits, room }: GroupFit): ReactNode {
  if (fits === null) return <Status tone="unknown">Not known</Status>;
  if (!fits) return <Status tone="warning">No</Status>;
  return <Status tone="good">{room === 'now' ? 'Yes' : 'On a new node'}</Status>;
}

const COLUMNS: Column<GroupFit>[] = [
  { label: 'Group', sort: 'group', cell: ({ group }) => <Box sx={{ whiteSpace: 'nowrap' }}>{group}</Box> },
  { label: 'Nodes', sort: 'nodes', align: 'right', cell: ({ nodes }) => nodes },
  {
    label: 'Fits',
    sort: 'fits',
    cell: (fit) => (
      <Box sx={{ whiteSpace: 'nowrap' }}>
        <Verdict {...fit} />
      </Box>
    ),
  },
  {
    label: 'What keeps it out',
    cell: ({ reasons }) => (reasons.length > 0 ? `${reasons.join('. ')}.` : undefined),
  },
];

/** Group by group, the term, taint or resource that keeps a pod out. */
export function FitTable({ namespace, name }: { namespace: string; name: string }): ReactNode {
  const cluster = useCluster();
  const list = useLocalListing<GroupFit>(useLive, (query) =>
    apiUrl.cluster(cluster, ['pods', namespace, name, 'fit'], query),
  );
  const unchecked = (list.query.data as FitListing | undefined)?.unchecked ?? [];
  return (
    <Box sx={{ display: 'grid', gap: 0.5, gridTemplateColumns: 'minmax(0, 1fr)' }}>
      <DataTable
        label="Groups"
        list={list}
        columns={COLUMNS}
        keyOf={({ kind, group }) => `${kind}/${group}`}
        empty={<EmptyState title="This cluster has no groups" />}
      />
      {unchecked.length > 0 && <Status tone="unknown">Not checked: {nameList(unchecked)}.</Status>}
    </Box>
  );
}
