import Box from '@mui/material/Box';
import { useState, type ReactNode } from 'react';
import type { ListState } from '@/components/data/listing';
import { DataTable, selectedRows, type Column } from '@/components/ui/DataTable';
import type { NodeItem } from '@/lib/features/nodes/node-row';
import { nodeKey } from './columns';

interface Props {
  label: string;
  list: ListState<NodeItem>;
  columns: Column<NodeItem>[];
  empty: ReactNode;
  /** The buttons for the ticked rows. A row that a filter hides is not among them. */
  actions: (selected: NodeItem[]) => ReactNode;
}

export function SelectableNodes({ actions, ...table }: Props): ReactNode {
  const [keys, setKeys] = useState<string[]>([]);
  const selected = selectedRows(table.list, keys, nodeKey);
  return (
    <>
      <Box
        role="group"
        aria-label="Selection"
        sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 1 }}
      >
        {actions(selected)}
        <Box aria-live="polite" sx={{ color: 'text.secondary', ml: 1 }}>
          {selected.length > 0 && `${selected.length} selected`}
        </Box>
      </Box>
      <DataTable
        {...table}
        keyOf={nodeKey}
        selection={{ keys, onChange: setKeys, nameOf: ({ name }) => name }}
      />
    </>
  );
}
