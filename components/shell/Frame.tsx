'use client';

import Alert from '@mui/material/Alert';
import Box from '@mui/material/Box';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/data/console';
import { OperationBanner } from '@/components/operations/OperationBanner';
import { StartSlot } from '@/components/operations/StartSlot';
import { RankingSlot } from '@/components/ranking/RankingSlot';
import { FreezeBanner } from '@/components/rollouts/Freeze';
import { Navigation } from './Navigation';
import { TOP_BAR_HEIGHT } from './theme';
import { TopBar } from './TopBar';

export function Frame({ children }: { children: ReactNode }): ReactNode {
  const limitNotice = useConsole()?.limitNotice;
  return (
    <Box sx={{ display: 'flex', flexDirection: 'column', minHeight: '100vh' }}>
      <TopBar />
      <Box sx={{ display: 'flex', flex: 1, flexDirection: { xs: 'column', md: 'row' } }}>
        <Navigation />
        <Box
          component="main"
          sx={{
            '--sticky-top': `${TOP_BAR_HEIGHT}px`,
            flex: 1,
            minWidth: 0,
            display: 'flex',
            flexDirection: 'column',
            gap: 2,
            p: { xs: 1.5, md: 3 },
            pt: { md: 2 },
          }}
        >
          <FreezeBanner />
          <OperationBanner />
          {limitNotice && <Alert severity="warning">{limitNotice}</Alert>}
          {children}
          <RankingSlot />
          <StartSlot />
        </Box>
      </Box>
    </Box>
  );
}
