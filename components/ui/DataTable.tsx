import Button from '@mui/material/Button';
import Checkbox from '@mui/material/Checkbox';
import Paper from '@mui/material/Paper';
import Skeleton from '@mui/material/Skeleton';
import Table from '@mui/material/Table';
import TableBody from '@mui/material/TableBody';
import TableCell from '@mui/material/TableCell';
import TableHead from '@mui/material/TableHead';
import TableRow from '@mui/material/TableRow';
import TableSortLabel from '@mui/material/TableSortLabel';
import { useDeferredValue, type ReactNode } from 'react';
import type { ListState } from '@/components/data/listing';
import { EmptyState } from './EmptyState';
import { Pager } from './Pager';
import { QueryError, StateNotice } from './StateNotice';
import { useFits } from './useFits';

export interface Column<Row> {
  label: string;
  cell: (row: Row) => ReactNode;
  /** The name by which the server sorts this column. */
  sort?: string;
  align?: 'right';
  /** For a column of controls, whose heading only screen readers need. */
  labelHidden?: boolean;
  /** Left out on a narrow screen. */
  minor?: boolean;
}

export interface Selection<Row> {
  /** The keys of the ticked rows. Act on `selectedRows`, which leaves out those that a filter hides. */
  keys: string[];
  onChange: (keys: string[]) => void;
  nameOf: (row: Row) => string;
}

interface Props<Row> {
  /** Plural, as a sentence starts: "Nodes". */
  label: string;
  list: ListState<Row>;
  columns: Column<Row>[];
  keyOf: (row: Row) => string;
  /** What shows when there is nothing, and no filter is to blame. */
  empty: ReactNode;
  selection?: Selection<Row>;
  /** Inside a panel that has a border and notices of its own. */
  embedded?: boolean;
}

const ONLY_WIDE = { '@media (max-width: 1365px)': { display: 'none' } };

export function selectedRows<Row>(
  { query }: ListState<Row>,
  keys: string[],
  keyOf: (row: Row) => string,
): Row[] {
  return query.data?.items.filter((row) => keys.includes(keyOf(row))) ?? [];
}

function Heading<Row>({ column, list }: { column: Column<Row>; list: ListState<Row> }): ReactNode {
  const { label, sort, align, labelHidden } = column;
  const direction = sort && list.sort?.replace(/^-/, '') === sort && (list.sort === sort ? 'asc' : 'desc');
  return (
    <TableCell
      align={align}
      sortDirection={direction || false}
      aria-label={labelHidden ? label : undefined}
      sx={column.minor ? ONLY_WIDE : undefined}
    >
      {sort ? (
        <TableSortLabel
          active={!!direction}
          direction={direction || 'asc'}
          onClick={() => list.setSort(direction === 'asc' ? `-${sort}` : sort)}
        >
          {label}
        </TableSortLabel>
      ) : (
        !labelHidden && label
      )}
    </TableCell>
  );
}

function Nothing<Row>({ label, list, empty }: Props<Row>): ReactNode {
  if (typeof list.query.data?.total !== 'number') return <EmptyState title={`${label} are not known`} />;
  if (!list.filtered && list.offset === 0) return empty;
  return (
    <EmptyState title={`No ${label.toLowerCase()} match`}>
      <Button onClick={list.clearFilters}>Clear filters</Button>
    </EmptyState>
  );
}

/** Every list of the console: sorting, paging, selection, and the loading, empty, stale and failing states. */
export function DataTable<Row>(props: Props<Row>): ReactNode {
  const { label, list, columns, keyOf, selection, embedded } = props;
  const { data, error } = list.query;
  const [fits, frame] = useFits();
  const rows = data?.items ?? [];
  const loading = rows.length === 0 && !error && (!data || data.state === 'loading');
  const ticked = selectedRows(list, selection?.keys ?? [], keyOf).map(keyOf);
  const width = columns.length + (selection ? 1 : 0);
  const body = (
    <TableBody>
      {rows.map((row) => {
        const key = keyOf(row);
        return (
          <TableRow key={key} hover selected={ticked.includes(key)}>
            {selection && (
              <TableCell padding="checkbox">
                <Checkbox
                  checked={ticked.includes(key)}
                  onChange={(_, on) =>
                    selection.onChange(on ? [...ticked, key] : ticked.filter((other) => other !== key))
                  }
                  slotProps={{ input: { 'aria-label': `Select ${selection.nameOf(row)}` } }}
                />
              </TableCell>
            )}
            {columns.map((column) => (
              <TableCell key={column.label} align={column.align} sx={column.minor ? ONLY_WIDE : undefined}>
                {column.cell(row) ?? '–'}
              </TableCell>
            ))}
          </TableRow>
        );
      })}
      {rows.length === 0 &&
        (loading ? [0, 1, 2] : [0]).map((line) => (
          <TableRow key={line}>
            <TableCell colSpan={width}>{loading ? <Skeleton /> : <Nothing {...props} />}</TableCell>
          </TableRow>
        ))}
    </TableBody>
  );
  // Rows are drawn in the background, so that typing a search never waits for them. A tick shows at once.
  const lastBody = useDeferredValue(body);
  const isNewTick = useDeferredValue(selection?.keys) !== selection?.keys;
  return (
    <>
      <QueryError query={list.query} />
      {!embedded && <StateNotice subject={label} freshness={data} />}
      <Paper
        variant="outlined"
        square={embedded}
        ref={frame}
        // A frame that scrolls would take the sticky header along, so only a table that is too wide gets one.
        sx={{ overflowX: fits ? 'clip' : 'auto', ...(embedded && { borderWidth: '1px 0 0' }) }}
      >
        <Table
          stickyHeader
          aria-label={label}
          aria-busy={loading}
          sx={{
            '& tbody tr:last-child td': { border: 0 },
            '& thead th': { top: fits ? 'var(--sticky-top, 0)' : 0 },
          }}
        >
          <TableHead>
            <TableRow>
              {selection && (
                <TableCell padding="checkbox">
                  <Checkbox
                    checked={ticked.length > 0 && ticked.length === rows.length}
                    indeterminate={ticked.length > 0 && ticked.length < rows.length}
                    onChange={() => selection.onChange(ticked.length > 0 ? [] : rows.map(keyOf))}
                    slotProps={{ input: { 'aria-label': 'Select all' } }}
                  />
                </TableCell>
              )}
              {columns.map((column) => (
                <Heading key={column.label} column={column} list={list} />
              ))}
            </TableRow>
          </TableHead>
          {isNewTick ? body : lastBody}
        </Table>
        <Pager list={list} />
      </Paper>
    </>
  );
}
