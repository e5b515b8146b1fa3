import InitColorSchemeScript from '@mui/material/InitColorSchemeScript';
import type { Metadata } from 'next';
import { headers } from 'next/headers';
import type { ReactNode } from 'react';
import { Frame } from '@/components/shell/Frame';
import { Providers } from '@/components/shell/Providers';
import { BASE_PATH } from '@/lib/api/urls';
import * as actions from './actions';

export const metadata: Metadata = {
  title: { default: 'Nodedeck', template: '%s · Nodedeck' },
  icons: `${BASE_PATH}/icon.svg`,
};

/** Pages hold no cluster data: they fetch it from routes that each authenticate for themselves. */
export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const nonce = (await headers()).get('x-nonce') ?? undefined;
  return (
    <html lang="en" suppressHydrationWarning>
      <body>
        <InitColorSchemeScript attribute="class" nonce={nonce} />
        <Providers nonce={nonce} actions={{ ...actions }}>
          <Frame>{children}</Frame>
        </Providers>
      </body>
    </html>
  );
}
