import ChevronRight from '@mui/icons-material/ChevronRight';
import ExpandMore from '@mui/icons-material/ExpandMore';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import Typography from '@mui/material/Typography';
import { useId, useState, type ReactNode } from 'react';
import { FULL_ROW } from './layout';
import { UnstoredContext, useUnstoredCount } from './unstored';

interface Props {
  label: string;
  summary?: string;
  /** Opens the section, and marks it should the user close it again. */
  hasError?: boolean;
  /** Beside the heading while the section is open. */
  action?: ReactNode;
  children: ReactNode;
}

/** Renders its content when first opened, as schemas are large, and then keeps it, so that no text is lost. */
export function Section({ label, summary, hasError = false, action, children }: Props): ReactNode {
  const [state, setState] = useState<'unopened' | 'open' | 'closed'>('unopened');
  const [unstored, tally] = useUnstoredCount();
  const contentId = useId();
  if (hasError && state === 'unopened') setState('open');
  const open = state === 'open';
  const flagged = !open && (hasError || unstored > 0);

  return (
    <Box sx={FULL_ROW}>
      <Box sx={{ display: 'flex', alignItems: 'center', gap: 1 }}>
        <Button
          size="small"
          color="inherit"
          startIcon={open ? <ExpandMore /> : <ChevronRight />}
          aria-expanded={open}
          aria-controls={contentId}
          onClick={() => setState(open ? 'closed' : 'open')}
          sx={{ textTransform: 'none', flexShrink: 0, minWidth: 0 }}
        >
          {label}
        </Button>
        <Typography variant="caption" noWrap color={flagged ? 'error' : 'textSecondary'}>
          {flagged ? 'has a problem' : summary}
        </Typography>
        {open && action}
      </Box>
      <Box
        id={contentId}
        hidden={!open}
        sx={{ ml: 1.25, pl: 2, py: 1.5, borderLeft: 1, borderColor: 'divider' }}
      >
        <UnstoredContext value={tally}>{state !== 'unopened' && children}</UnstoredContext>
      </Box>
    </Box>
  );
}
