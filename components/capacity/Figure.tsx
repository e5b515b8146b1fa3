import Box from '@mui/material/Box';
import Paper from '@mui/material/Paper';
import Skeleton from '@mui/material/Skeleton';
import type { ReactNode } from 'react';

export const FIGURES = {
  display: 'grid',
  gap: 1.5,
  pb: 1,
  gridTemplateColumns: 'repeat(auto-fit, minmax(180px, 1fr))',
};

/** One answer that can be read at a glance. Without `value` it is loading. */
export function Figure({
  label,
  value,
  children,
}: {
  label: string;
  value?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <Paper
      role="group"
      aria-label={label}
      variant="outlined"
      sx={{ p: 1.5, typography: 'body2', color: 'text.secondary' }}
    >
      {label}
      <Box
        sx={{
          fontSize: '1.15rem',
          fontWeight: 600,
          color: 'text.primary',
          '& svg': { fontSize: 20, mt: '0.2em' },
        }}
      >
        {value ?? <Skeleton />}
      </Box>
      {children}
    </Paper>
  );
}
