'use client';

import { createContext, use } from 'react';

export const NonceContext = createContext<string | undefined>(undefined);

/** The Content-Security-Policy nonce, for libraries that insert styles of their own. */
export function useNonce(): string | undefined {
  return use(NonceContext);
}
