import Box from '@mui/material/Box';
import type { ReactNode } from 'react';
import { MONOSPACE } from '@/components/shell/theme';
import { CopyButton } from './CopyButton';

const DIFF_COLORS: Record<string, string> = {
  '+': 'var(--mui-palette-success-main)',
  '-': 'var(--mui-palette-error-main)',
  '#': 'var(--mui-palette-text-secondary)',
};

function diffLines(text: string): ReactNode {
  return text
    .split('\n')
    .map((line, index) => (
      <span key={index} style={{ color: DIFF_COLORS[line.charAt(0)] }}>{`${line}\n`}</span>
    ));
}

export function CodeBlock({ label, text, diff }: { label: string; text: string; diff?: boolean }): ReactNode {
  return (
    <Box sx={{ position: 'relative', minWidth: 0 }}>
      <Box
        component="pre"
        role="group"
        aria-label={label}
        tabIndex={0}
        sx={{
          m: 0,
          p: 1.5,
          pr: 5,
          maxHeight: '55vh',
          overflow: 'auto',
          whiteSpace: 'pre-wrap',
          overflowWrap: 'anywhere',
          font: `12px/1.5 ${MONOSPACE}`,
          bgcolor: 'background.default',
          borderRadius: 1,
        }}
      >
        {diff ? diffLines(text) : text}
      </Box>
      <Box sx={{ position: 'absolute', top: 6, right: 12 }}>
        <CopyButton label={`Copy ${label}`} text={text} />
      </Box>
    </Box>
  );
}
