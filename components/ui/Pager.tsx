import ChevronLeft from '@mui/icons-material/ChevronLeft';
import ChevronRight from '@mui/icons-material/ChevronRight';
import Box from '@mui/material/Box';
import IconButton from '@mui/material/IconButton';
import type { ReactNode } from 'react';
import { PAGE_SIZE, type ListState } from '@/components/data/listing';

export function Pager<Row>({ list: { query, offset, setOffset } }: { list: ListState<Row> }): ReactNode {
  const total = query.data?.total ?? 0;
  if (total <= PAGE_SIZE && offset === 0) return null;
  const end = Math.min(offset + PAGE_SIZE, total);
  return (
    <Box
      sx={{
        display: 'flex',
        justifyContent: 'flex-end',
        alignItems: 'center',
        gap: 1,
        px: 1,
        borderTop: 1,
        borderColor: 'divider',
      }}
    >
      {`${Math.min(offset + 1, end)}–${end} of ${total.toLocaleString('en')}`}
      <IconButton
        aria-label="Previous page"
        disabled={offset === 0}
        onClick={() => setOffset(Math.max(offset - PAGE_SIZE, 0))}
      >
        <ChevronLeft />
      </IconButton>
      <IconButton aria-label="Next page" disabled={end >= total} onClick={() => setOffset(end)}>
        <ChevronRight />
      </IconButton>
    </Box>
  );
}
