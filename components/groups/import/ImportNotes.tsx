import Alert from '@mui/material/Alert';
import AlertTitle from '@mui/material/AlertTitle';
import Box from '@mui/material/Box';
import type { ReactNode } from 'react';
import type { Imported } from '@/lib/features/groups/import/import';

/** What to check after an import, and what it left behind. */
export function ImportNotes({
  imported: { source, warnings, notCarried },
  onClose,
}: {
  imported: Imported;
  onClose?: () => void;
}): ReactNode {
  return (
    <Alert severity={warnings.length > 0 ? 'warning' : 'info'} onClose={onClose}>
      {warnings.map((warning) => (
        <Box key={warning} sx={{ mb: 1 }}>
          {warning}
        </Box>
      ))}
      <AlertTitle sx={{ m: 0, fontSize: 'inherit', fontWeight: 600 }}>
        {notCarried.length > 0
          ? `Not carried over from ${source}`
          : `All that is known of ${source} is carried over`}
      </AlertTitle>
      <Box component="ul" sx={{ m: 0, pl: 2.5 }}>
        {notCarried.map((line, index) => (
          <li key={index}>{line}</li>
        ))}
      </Box>
    </Alert>
  );
}
