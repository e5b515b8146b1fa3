'use client';

import Typography from '@mui/material/Typography';
import type { ReactNode } from 'react';
import { useWriteObstacle } from '@/components/data/console';
import { useListing } from '@/components/data/listing';
import { useCluster } from '@/components/data/cluster';
import { useReview } from '@/components/review/ReviewProvider';
import { NodeManagement } from '@/components/shell/NodeManagement';
import { ActionButton } from '@/components/ui/ActionButton';
import type { Column } from '@/components/ui/DataTable';
import { EmptyState } from '@/components/ui/EmptyState';
import { clusterUrl } from '@/lib/api/route-url';
import { NODE } from '@/lib/kube/node';
import { need } from '@/lib/capi/rights';
import type { NodeItem } from '@/lib/features/nodes/node-row';
import { NODE_COLUMNS } from './columns';
import { SelectableNodes } from './SelectableNodes';

function DeleteButton({ rows, inRow }: { rows: NodeItem[]; inRow?: boolean }): ReactNode {
  const cluster = useCluster();
  const review = useReview();
  const nodes = rows.map(({ name }) => name);
  return (
    <ActionButton
      color="error"
      variant={inRow ? 'text' : 'outlined'}
      aria-label={inRow ? `Delete ${nodes.join()}` : undefined}
      obstacle={
        useWriteObstacle('workload')(need('delete', NODE)) ?? (nodes.length === 0 && 'Select nodes first.')
      }
      onClick={() => review({ cluster, change: { type: 'delete-unidentified-nodes', nodes } })}
    >
      {inRow ? 'Delete' : 'Delete selected'}
    </ActionButton>
  );
}

const COLUMNS: Column<NodeItem>[] = [
  ...NODE_COLUMNS.filter(({ sort, labelHidden }) => sort !== 'group' && !labelHidden),
  { label: 'Actions', labelHidden: true, align: 'right', cell: (row) => <DeleteButton rows={[row]} inRow /> },
];

export function UnidentifiedPage(): ReactNode {
  const cluster = useCluster();
  const list = useListing((query) => clusterUrl(cluster, 'unidentified', query));
  return (
    <NodeManagement page="unidentified">
      <Typography color="textSecondary">
        No Machine accounts for these nodes. They were joined by hand, or left behind when their machine went.
      </Typography>
      <SelectableNodes
        label="Unidentified nodes"
        list={list}
        columns={COLUMNS}
        empty={<EmptyState title="Every node is accounted for" />}
        actions={(selected) => <DeleteButton rows={selected} />}
      />
    </NodeManagement>
  );
}
