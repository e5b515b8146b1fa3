import Box from '@mui/material/Box';
import type { ReactNode } from 'react';

export function SecondaryText({ children }: { children: ReactNode }): ReactNode {
  return (
    <Box component="span" sx={{ color: 'text.secondary' }}>
      {children}
    </Box>
  );
}
