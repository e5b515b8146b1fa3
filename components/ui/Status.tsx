import Autorenew from '@mui/icons-material/Autorenew';
import CheckCircleOutlined from '@mui/icons-material/CheckCircleOutlined';
import ErrorOutlined from '@mui/icons-material/ErrorOutlined';
import HelpOutlined from '@mui/icons-material/HelpOutlined';
import InfoOutlined from '@mui/icons-material/InfoOutlined';
import PauseCircleOutlined from '@mui/icons-material/PauseCircleOutlined';
import Schedule from '@mui/icons-material/Schedule';
import WarningAmber from '@mui/icons-material/WarningAmber';
import Box from '@mui/material/Box';
import type { ReactNode } from 'react';

/** Healthy is quiet: only trouble colours its words. */
const TONES = {
  good: { Icon: CheckCircleOutlined, color: 'success.main', loud: false },
  busy: { Icon: Autorenew, color: 'info.main', loud: false },
  waiting: { Icon: Schedule, color: 'text.secondary', loud: false },
  info: { Icon: InfoOutlined, color: 'text.secondary', loud: false },
  unknown: { Icon: HelpOutlined, color: 'text.secondary', loud: false },
  paused: { Icon: PauseCircleOutlined, color: 'warning.main', loud: true },
  warning: { Icon: WarningAmber, color: 'warning.main', loud: true },
  error: { Icon: ErrorOutlined, color: 'error.main', loud: true },
};

export type Tone = keyof typeof TONES;

/** A status as a word and an icon, never a colour alone. */
export function Status({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  const { Icon, color, loud } = TONES[tone];
  return (
    <Box
      component="span"
      sx={{ display: 'inline-flex', gap: 0.5, alignItems: 'baseline', color: loud ? color : undefined }}
    >
      <Icon sx={{ color, fontSize: 16, mt: '0.15em', alignSelf: 'start' }} />
      <span>{children}</span>
    </Box>
  );
}
