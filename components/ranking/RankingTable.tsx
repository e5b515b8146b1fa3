import Box from '@mui/material/Box';
import type { ReactNode } from 'react';
import { useLive } from '@/components/data/api';
import { useLocalListing } from '@/components/data/local-listing';
import { useCluster } from '@/components/data/url-state';
import { DataTable, type Column } from '@/components/ui/DataTable';
import { EmptyState } from '@/components/ui/EmptyState';
import { Status } from '@/components/ui/Status';
import type { RankedGroup, Ranking } from '@/lib/ranking/rank';
import { nameList } from '@/lib/text';
import { apiUrl } from '@/lib/urls';
import { AddNode } from './AddNode';

function Verdict({ fits, room }: RankedGroup): ReactNode {
  if (fits === null) return <Status tone="unknown">Not known</Status>;
  if (!fits) return <Status tone="warning">No</Status>;
  return <Status tone="good">{room === 'now' ? 'Yes' : 'On a new node'}</Status>;
}

const COLUMNS: Column<RankedGroup>[] = [
  { label: 'Rank', sort: 'rank', align: 'right', cell: ({ rank }) => rank },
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
  { label: 'Why', cell: ({ reasons }) => (reasons.length > 0 ? `${reasons.join('. ')}.` : undefined) },
];

/** The groups that would take a pod, best first, and what keeps it out of the others. */
export function RankingTable({ route, spec }: { route: string[]; spec?: string }): ReactNode {
  const cluster = useCluster();
  const list = useLocalListing<RankedGroup>(useLive, (query) =>
    apiUrl.cluster(cluster, [...route, 'fit'], { ...query, spec }),
  );
  const { unchecked = [], pending, items = [] } = (list.query.data as Ranking | undefined) ?? {};
  const winner = items.find(({ rank }) => rank === 1);
  return (
    <Box sx={{ display: 'grid', gap: 1, gridTemplateColumns: 'minmax(0, 1fr)' }}>
      <DataTable
        label="Groups"
        list={list}
        columns={COLUMNS}
        keyOf={({ kind, group }) => `${kind}/${group}`}
        empty={<EmptyState title="This cluster has no groups" />}
      />
      {unchecked.length > 0 && <Status tone="unknown">Not checked: {nameList(unchecked)}.</Status>}
      {pending && winner && <AddNode winner={winner} />}
    </Box>
  );
}
