'use client';

import Button from '@mui/material/Button';
import type { ReactNode } from 'react';
import { EmptyState } from '@/components/ui/EmptyState';

export default function PageError({ error }: { error: Error }): ReactNode {
  return (
    <EmptyState title="This page has failed">
      {error.message}
      <Button onClick={() => window.location.reload()}>Reload</Button>
    </EmptyState>
  );
}
