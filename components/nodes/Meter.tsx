import Box from '@mui/material/Box';
import type { ReactNode } from 'react';

const NEARLY_FULL = 0.9;

/** A share as a short bar. It only illustrates the figure that stands beside it. */
export function Meter({ share, width = 40 }: { share: number; width?: number }): ReactNode {
  return (
    <Box
      component="span"
      aria-hidden
      sx={{
        display: 'inline-flex',
        width,
        height: 6,
        borderRadius: 1,
        overflow: 'hidden',
        bgcolor: 'divider',
        verticalAlign: 'middle',
      }}
    >
      <Box
        component="span"
        style={{ width: `${Math.min(share, 1) * 100}%` }}
        sx={{ bgcolor: share >= NEARLY_FULL ? 'warning.main' : 'text.secondary' }}
      />
    </Box>
  );
}
