import Box from '@mui/material/Box';
import Paper from '@mui/material/Paper';
import Stack from '@mui/material/Stack';
import Table from '@mui/material/Table';
import TableBody from '@mui/material/TableBody';
import TableCell from '@mui/material/TableCell';
import TableHead from '@mui/material/TableHead';
import TableRow from '@mui/material/TableRow';
import Typography from '@mui/material/Typography';
import type { ReactNode } from 'react';

interface Props {
  title: string;
  action?: ReactNode;
  children: ReactNode;
}

export function Section({ title, action, children }: Props): ReactNode {
  return (
    <Stack component="section" aria-label={title} spacing={0.5} sx={{ minWidth: 0 }}>
      <Box sx={{ display: 'flex', alignItems: 'center', justifyContent: 'space-between', minHeight: 32 }}>
        <Typography variant="h2">{title}</Typography>
        {action}
      </Box>
      {children}
    </Stack>
  );
}

interface TableProps {
  label: string;
  headings?: string[];
  /** The first cell names its row, and no other row. */
  rows: [name: string, ...cells: ReactNode[]][];
}

/** A few rows that are all there, and so need no sorting or paging. */
export function FactTable({ label, headings, rows }: TableProps): ReactNode {
  return (
    <Paper variant="outlined" sx={{ overflowX: 'auto' }}>
      <Table aria-label={label} sx={{ '& tbody tr:last-child > *': { border: 0 } }}>
        {headings && (
          <TableHead>
            <TableRow>
              {headings.map((heading) => (
                <TableCell key={heading}>{heading}</TableCell>
              ))}
            </TableRow>
          </TableHead>
        )}
        <TableBody>
          {rows.map(([name, ...cells]) => (
            <TableRow key={name}>
              <TableCell
                component="th"
                scope="row"
                sx={{ whiteSpace: 'nowrap', color: headings ? undefined : 'text.secondary' }}
              >
                {name}
              </TableCell>
              {cells.map((cell, column) => (
                <TableCell
                  key={column}
                  sx={{ overflowWrap: column === cells.length - 1 ? 'anywhere' : undefined }}
                >
                  {cell ?? '–'}
                </TableCell>
              ))}
            </TableRow>
          ))}
        </TableBody>
      </Table>
    </Paper>
  );
}

/** For sections that stand side by side on a wide screen. */
export const TWO_COLUMNS = {
  display: 'grid',
  gap: 2,
  gridTemplateColumns: { xs: 'minmax(0, 1fr)', lg: 'repeat(2, minmax(0, 1fr))' },
};
