import Box from '@mui/material/Box';
import type { ReactNode } from 'react';
import { Age } from '@/components/ui/Age';
import type { Column } from '@/components/ui/DataTable';
import { NodeLink } from '@/components/ui/NodeLink';
import { SHORTENED, ShortName } from '@/components/ui/ShortName';
import { shareOf, type Load, type Measure } from '@/lib/features/nodes/load';
import type { NodeItem } from '@/lib/features/nodes/node-row';
import { describeLoad, formatShare, MEASURE_LABELS } from '@/lib/features/nodes/wording/load';
import { NodeMenu } from './actions';
import { Meter } from './Meter';
import { NodeState } from './NodeState';

/** A host that is used again has its old name while the old machine is still there. */
export const nodeKey = ({ name, machine }: NodeItem): string => (machine ? `machine ${machine}` : name);

function Requested({ load, measure }: { load: Load; measure: Measure }): ReactNode {
  const share = shareOf(load, measure);
  if (!load.requested) {
    return (
      <Box component="span" title="The node's pods are not all known." sx={{ color: 'text.secondary' }}>
        unknown
      </Box>
    );
  }
  if (measure === 'pods') return <span title={describeLoad(load, measure)}>{load.requested.pods}</span>;
  if (share === undefined) return '–';
  return (
    <span title={`${describeLoad(load, measure)} requested`} style={{ whiteSpace: 'nowrap' }}>
      {formatShare(share)} <Meter share={share} />
    </span>
  );
}

export const NODE_COLUMNS: Column<NodeItem>[] = [
  { label: 'Node', sort: 'name', cell: ({ name }) => <NodeLink name={name} /> },
  { label: 'Status', sort: 'status', cell: (row) => <NodeState row={row} /> },
  {
    label: 'Group',
    sort: 'group',
    cell: ({ group }) =>
      group && (
        <Box component="span" sx={{ ...SHORTENED, maxWidth: 'max(11vw, 100px)' }}>
          <ShortName name={group} />
        </Box>
      ),
  },
  { label: 'Address', minor: true, cell: ({ ip }) => ip },
  { label: 'Version', sort: 'version', cell: ({ version }) => version },
  {
    label: 'Zone',
    sort: 'zone',
    cell: ({ zone }) => zone && <span style={{ whiteSpace: 'nowrap' }}>{zone}</span>,
  },
  ...(['cpu', 'memory', 'pods'] as const).map((measure): Column<NodeItem> => ({
    label: measure === 'pods' ? MEASURE_LABELS[measure] : `${MEASURE_LABELS[measure]} requests`,
    sort: measure,
    align: 'right',
    cell: ({ load }) => load && <Requested load={load} measure={measure} />,
  })),
  { label: 'Age', sort: 'createdAt', align: 'right', cell: ({ createdAt }) => <Age since={createdAt} /> },
  { label: 'Actions', labelHidden: true, align: 'right', cell: (row) => <NodeMenu row={row} /> },
];
