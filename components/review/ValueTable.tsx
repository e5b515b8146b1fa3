import Table from '@mui/material/Table';
import TableBody from '@mui/material/TableBody';
import TableCell from '@mui/material/TableCell';
import TableHead from '@mui/material/TableHead';
import TableRow from '@mui/material/TableRow';
import type { ReactNode } from 'react';

interface Props {
  label: string;
  headings: string[];
  /** Each a field's label and then its values, the one that will hold last. */
  rows: string[][];
}

export function ValueTable({ label, headings, rows }: Props): ReactNode {
  return (
    <Table
      aria-label={label}
      sx={{
        tableLayout: 'fixed',
        overflowWrap: 'anywhere',
        '& td:last-child': { fontWeight: 600 },
        '& th:first-of-type': { width: '26%' },
      }}
    >
      <TableHead>
        <TableRow>
          {['Field', ...headings].map((heading) => (
            <TableCell key={heading}>{heading}</TableCell>
          ))}
        </TableRow>
      </TableHead>
      <TableBody>
        {rows.map((cells, row) => (
          <TableRow key={row}>
            {cells.map((text, column) => (
              <TableCell key={column}>{text}</TableCell>
            ))}
          </TableRow>
        ))}
      </TableBody>
    </Table>
  );
}
