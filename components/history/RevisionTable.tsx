import Box from '@mui/material/Box';
import Table from '@mui/material/Table';
import TableBody from '@mui/material/TableBody';
import TableCell from '@mui/material/TableCell';
import TableHead from '@mui/material/TableHead';
import TableRow from '@mui/material/TableRow';
import type { ReactNode } from 'react';
import { ActionButton } from '@/components/ui/ActionButton';
import { Age } from '@/components/ui/Age';
import { Status } from '@/components/ui/Status';
import type { FieldChange } from '@/lib/plan/proposal';
import type { RevisionRow } from '@/lib/features/history/history-view';

export function ChangeList({ changes }: { changes: FieldChange[] }): ReactNode {
  return (
    <Box component="ul" sx={{ m: 0, p: 0, listStyle: 'none' }}>
      {changes.map(({ label, before, after }, index) => (
        <li key={index}>
          <b>{label}</b> {before} → {after}
        </li>
      ))}
    </Box>
  );
}

function Readiness({ row: { fullyReady, ready, desired } }: { row: RevisionRow }): ReactNode {
  if (fullyReady) return <Status tone="good">Fully Ready</Status>;
  if (desired === 0) return <Status tone="unknown">Had no machines</Status>;
  return <Status tone="warning">{`Only ${ready} of ${desired} Ready`}</Status>;
}

interface Props {
  rows: RevisionRow[];
  /** Why none can be rolled back to now. */
  obstacle?: string | false;
  onRollBack: (revision: number) => void;
}

export function RevisionTable({ rows, obstacle, onRollBack }: Props): ReactNode {
  return (
    <Table
      aria-label="Earlier revisions"
      sx={{
        tableLayout: 'fixed',
        overflowWrap: 'anywhere',
        '& tbody > tr > *': { verticalAlign: 'top', py: 1 },
      }}
    >
      <TableHead>
        <TableRow>
          <TableCell sx={{ width: 170 }}>Revision</TableCell>
          <TableCell sx={{ width: 160 }}>Replaced</TableCell>
          <TableCell>What changed then</TableCell>
          <TableCell sx={{ width: 116 }}>Action</TableCell>
        </TableRow>
      </TableHead>
      <TableBody>
        {rows.map((row) => (
          <TableRow key={row.number}>
            <TableCell component="th" scope="row">
              <Box sx={{ fontWeight: 600 }}>Revision {row.number}</Box>
              <Readiness row={row} />
            </TableCell>
            <TableCell>
              <Age since={row.replacedAt} /> ago
              <Box sx={{ color: 'text.secondary' }}>by {row.replacedBy ?? 'an unknown user'}</Box>
            </TableCell>
            <TableCell>
              {row.changes.length > 0 ? (
                <ChangeList changes={row.changes} />
              ) : (
                'A variable that is not recorded'
              )}
              {row.obstacle && (
                <Box sx={{ mt: 0.5, color: 'text.secondary' }}>
                  <Status tone="info">{row.obstacle}</Status>
                </Box>
              )}
            </TableCell>
            <TableCell>
              <ActionButton
                variant="outlined"
                obstacle={row.obstacle ?? obstacle}
                onClick={() => onRollBack(row.number)}
              >
                Roll back
              </ActionButton>
            </TableCell>
          </TableRow>
        ))}
      </TableBody>
    </Table>
  );
}
