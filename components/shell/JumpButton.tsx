import Search from '@mui/icons-material/Search';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import { lazy, Suspense, useEffect, useState, type ReactNode } from 'react';

const JumpDialog = lazy(() => import('./JumpDialog'));

export function JumpButton(): ReactNode {
  const [open, setOpen] = useState(false);

  useEffect(() => {
    const openByKey = (event: KeyboardEvent): void => {
      if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== 'k') return;
      event.preventDefault();
      // Leaving the page would throw away a dialog's draft.
      if (!document.querySelector('[role=dialog]')) setOpen(true);
    };
    document.addEventListener('keydown', openByKey);
    return () => document.removeEventListener('keydown', openByKey);
  }, []);

  return (
    <>
      <Button
        aria-label="Jump to"
        aria-keyshortcuts="Control+K Meta+K"
        onClick={() => setOpen(true)}
        sx={{ color: 'text.secondary', fontWeight: 400, gap: 0.75, minWidth: 0 }}
      >
        <Search fontSize="small" />
        <Box component="span" sx={{ display: { xs: 'none', md: 'inline' } }}>
          Jump to (Ctrl/⌘ K)
        </Box>
      </Button>
      <Suspense>{open && <JumpDialog onClose={() => setOpen(false)} />}</Suspense>
    </>
  );
}
