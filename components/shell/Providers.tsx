'use client';

import { AppRouterCacheProvider } from '@mui/material-nextjs/v16-appRouter';
import CssBaseline from '@mui/material/CssBaseline';
import { ThemeProvider } from '@mui/material/styles';
import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { useEffect, useState, type ReactNode } from 'react';
import { ActionsContext } from '@/components/data/actions';
import { followChanges } from '@/components/data/change-stream';
import { ReviewProvider } from '@/components/review/ReviewProvider';
import { NonceContext } from '@/components/ui/nonce';
import type { Actions } from '@/lib/api/actions';
import { theme } from './theme';
import { UrlState } from './UrlState';

interface Props {
  nonce?: string;
  actions: Actions;
  children: ReactNode;
}

// The console is usually on loopback, so a browser that thinks itself offline must still ask.
const defaultOptions = {
  queries: { retry: false, networkMode: 'always' },
  mutations: { networkMode: 'always' },
} as const;

export function Providers({ nonce, actions, children }: Props): ReactNode {
  const [client] = useState(() => new QueryClient({ defaultOptions }));
  useEffect(() => followChanges(client), [client]);
  return (
    <NonceContext value={nonce}>
      <AppRouterCacheProvider options={{ nonce }}>
        <ThemeProvider theme={theme}>
          <CssBaseline enableColorScheme />
          <QueryClientProvider client={client}>
            <UrlState>
              <ActionsContext value={actions}>
                <ReviewProvider>{children}</ReviewProvider>
              </ActionsContext>
            </UrlState>
          </QueryClientProvider>
        </ThemeProvider>
      </AppRouterCacheProvider>
    </NonceContext>
  );
}
