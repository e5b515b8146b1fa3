import Chip from '@mui/material/Chip';
import { useState, type ReactNode } from 'react';
import { useLive } from '@/components/data/api';
import { PAGE_SIZE, type ListState } from '@/components/data/listing';
import { useCluster } from '@/components/data/url-state';
import { NODE_COLUMNS, nodeKey } from '@/components/nodes/columns';
import { DataTable } from '@/components/ui/DataTable';
import { EmptyState } from '@/components/ui/EmptyState';
import { apiUrl, type Query } from '@/lib/urls';
import type { NodeItem } from '@/lib/views/node-row';
import type { Segment } from '@/lib/views/segment';

interface Props {
  group: string;
  segment?: Segment;
  onClearSegment: () => void;
}

const COLUMNS = NODE_COLUMNS.filter(({ sort }) => sort !== 'group');

/** A group's nodes, and its machines that have none yet. */
export default function GroupNodes({ group, segment, onClearSegment }: Props): ReactNode {
  const [view, setView] = useState<Query>({});
  const list: ListState<NodeItem> = {
    query: useLive(
      apiUrl.cluster(useCluster(), ['nodes'], {
        ...view,
        group,
        segment,
        include: 'machines',
        limit: PAGE_SIZE,
      }),
    ),
    sort: view.sort?.toString(),
    offset: Number(view.offset ?? 0),
    filtered: !!segment,
    steer: (changes) => setView({ sort: view.sort, ...changes }),
    clearFilters() {
      setView({});
      onClearSegment();
    },
  };
  return (
    <>
      {segment && <Chip label={`Only ${segment}`} onDelete={onClearSegment} sx={{ ml: 3.75, mb: 1 }} />}
      <DataTable
        embedded
        label="Nodes"
        list={list}
        columns={COLUMNS}
        keyOf={nodeKey}
        empty={<EmptyState title="This group has no nodes" />}
      />
    </>
  );
}
