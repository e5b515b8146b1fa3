import Box from '@mui/material/Box';
import type { ReactNode } from 'react';
import type { ChainLink } from '@/lib/diagnosis/wording/phrases';
import { WorkloadObjectLink } from './WorkloadObjectLink';

/** From what is stuck down to the root cause, which stands out. */
export function Chain({ links }: { links: ChainLink[] }): ReactNode {
  return (
    <Box
      component="ol"
      aria-label="Chain of causes"
      sx={{
        m: 0,
        pl: 2.5,
        typography: 'body2',
        overflowWrap: 'anywhere',
        '& > :last-child': { fontWeight: 600 },
      }}
    >
      {links.map(({ subject, text }) => (
        <li key={subject.kind}>
          {subject.kind} <WorkloadObjectLink object={subject} underline="always" /> {text}
        </li>
      ))}
    </Box>
  );
}
