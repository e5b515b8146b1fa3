import DeleteOutlined from '@mui/icons-material/DeleteOutlined';
import Box from '@mui/material/Box';
import IconButton from '@mui/material/IconButton';
import type { ReactNode } from 'react';

export const FULL_ROW = { gridColumn: '1 / -1' };

export function FieldGrid({ children }: { children: ReactNode }): ReactNode {
  const gridTemplateColumns = { xs: 'minmax(0, 1fr)', sm: 'repeat(2, minmax(0, 1fr))' };
  return <Box sx={{ display: 'grid', gridTemplateColumns, gap: 2, alignItems: 'start' }}>{children}</Box>;
}

/** Descriptions in CRDs run to paragraphs. Two lines show; the rest is there on hover and for screen readers. */
export function Help({ text }: { text: string }): ReactNode {
  return (
    <Box
      component="span"
      title={text}
      sx={{ display: '-webkit-box', WebkitBoxOrient: 'vertical', WebkitLineClamp: 2, overflow: 'hidden' }}
    >
      {text}
    </Box>
  );
}

interface RowProps {
  label: string;
  onRemove: () => void;
  children: ReactNode;
}

export function RemovableRow({ label, onRemove, children }: RowProps): ReactNode {
  return (
    <Box sx={{ display: 'flex', gap: 1, alignItems: 'flex-start' }}>
      <Box sx={{ flex: 1, minWidth: 0 }}>{children}</Box>
      <IconButton aria-label={`Remove ${label}`} onClick={onRemove}>
        <DeleteOutlined fontSize="small" />
      </IconButton>
    </Box>
  );
}
