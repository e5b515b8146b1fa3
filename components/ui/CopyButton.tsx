import Check from '@mui/icons-material/Check';
import ContentCopy from '@mui/icons-material/ContentCopy';
import IconButton from '@mui/material/IconButton';
import Tooltip from '@mui/material/Tooltip';
import { useState, type ReactNode } from 'react';

export function CopyButton({ label, text }: { label: string; text: string }): ReactNode {
  const [outcome, setOutcome] = useState<string>();
  const copy = async (): Promise<void> => navigator.clipboard.writeText(text);
  const Icon = outcome === 'Copied' ? Check : ContentCopy;
  return (
    <Tooltip title={outcome ?? label} onClose={() => setOutcome(undefined)}>
      <IconButton
        aria-label={label}
        onClick={() =>
          void copy().then(
            () => setOutcome('Copied'),
            () => setOutcome('The browser refused. Select the text and copy it.'),
          )
        }
      >
        <Icon sx={{ fontSize: 16 }} />
      </IconButton>
    </Tooltip>
  );
}
