import Chip from '@mui/material/Chip';
import type { ReactNode } from 'react';
import { useLocalListing } from '@/components/data/local-listing';
import { useCluster } from '@/components/data/cluster';
import { NODE_COLUMNS, nodeKey } from '@/components/nodes/columns';
import { DataTable } from '@/components/ui/DataTable';
import { EmptyState } from '@/components/ui/EmptyState';
import { clusterUrl } from '@/lib/api/route-url';
import type { Segment } from '@/lib/capi/segment';

interface Props {
  group: string;
  segment?: Segment;
  onClearSegment: () => void;
}

const COLUMNS = NODE_COLUMNS.filter(({ sort }) => sort !== 'group');

/** A group's nodes, and its machines that have none yet. */
export default function GroupNodes({ group, segment, onClearSegment }: Props): ReactNode {
  const cluster = useCluster();
  const list = useLocalListing((view) =>
    clusterUrl(cluster, 'nodes', { ...view, group, segment, include: 'machines' }),
  );
  const clearFilters = (): void => {
    list.clearFilters();
    onClearSegment();
  };
  return (
    <>
      {segment && <Chip label={`Only ${segment}`} onDelete={onClearSegment} sx={{ ml: 3.75, mb: 1 }} />}
      <DataTable
        embedded
        label="Nodes"
        list={{ ...list, filtered: !!segment, clearFilters }}
        columns={COLUMNS}
        keyOf={nodeKey}
        empty={<EmptyState title="This group has no nodes" />}
      />
    </>
  );
}
