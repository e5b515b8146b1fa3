import ChevronRight from '@mui/icons-material/ChevronRight';
import ExpandMore from '@mui/icons-material/ExpandMore';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import { useId, useState, type ReactNode } from 'react';

interface Props {
  label: string;
  /** Opens it, unless the user has closed it. */
  demandsAttention?: boolean;
  /** Beside the heading. */
  aside?: (open: boolean) => ReactNode;
  children: ReactNode;
}

/** Renders its content when first opened, as that may be large, and then keeps it, so that no text is lost. */
export function Disclosure({ label, demandsAttention, aside, children }: Props): ReactNode {
  const [state, setState] = useState<'unopened' | 'open' | 'closed'>('unopened');
  const contentId = useId();
  if (demandsAttention && state === 'unopened') setState('open');
  const open = state === 'open';
  return (
    <Box sx={{ gridColumn: '1 / -1' }}>
      <Box sx={{ display: 'flex', alignItems: 'center', gap: 1 }}>
        <Button
          color="inherit"
          startIcon={open ? <ExpandMore /> : <ChevronRight />}
          aria-expanded={open}
          aria-controls={contentId}
          onClick={() => setState(open ? 'closed' : 'open')}
          sx={{ flexShrink: 0, minWidth: 0 }}
        >
          {label}
        </Button>
        {aside?.(open)}
      </Box>
      <Box
        id={contentId}
        hidden={!open}
        sx={{ ml: 1.25, pl: 2, py: 1.5, borderLeft: 1, borderColor: 'divider' }}
      >
        {state !== 'unopened' && children}
      </Box>
    </Box>
  );
}
