import Box from '@mui/material/Box';
import type { ReactNode } from 'react';
import { useLocalListing } from '@/components/data/local-listing';
import { useCluster } from '@/components/data/cluster';
import { DataTable, type Column } from '@/components/ui/DataTable';
import { EmptyState } from '@/components/ui/EmptyState';
import { Status } from '@/components/ui/Status';
import { clusterUrl, type ApiUrl, type ClusterParameters } from '@/lib/api/route-url';
import type { RankedGroup, Ranking } from '@/lib/features/ranking/rank';
import { nameList } from '@/lib/base/text';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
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

/** A pasted pod spec, a pod or a workload. */
type RankingSubject =
  | ClusterParameters<'fit'>
  | ClusterParameters<'pods/:namespace/:pod/fit'>
  | ClusterParameters<'workloads/:namespace/:kind/:name/fit'>;

function rankingUrl(cluster: ClusterRef, subject: RankingSubject): ApiUrl<Ranking> {
  if ('spec' in subject) return clusterUrl(cluster, 'fit', subject);
  if ('pod' in subject) return clusterUrl(cluster, 'pods/:namespace/:pod/fit', subject);
  return clusterUrl(cluster, 'workloads/:namespace/:kind/:name/fit', subject);
}

/** The groups that would take a pod, best first, and what keeps it out of the others. */
export function RankingTable({ subject }: { subject: RankingSubject }): ReactNode {
  const cluster = useCluster();
  const list = useLocalListing((query) => rankingUrl(cluster, { ...query, ...subject }));
  const { unchecked = [], pending, items = [] } = list.query.data ?? {};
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
