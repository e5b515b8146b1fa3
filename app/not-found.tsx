import type { ReactNode } from 'react';
import { EmptyState } from '@/components/ui/EmptyState';
import { PageLink } from '@/components/ui/PageLink';
import { pageUrl } from '@/lib/api/urls';

export default function NotFound(): ReactNode {
  return (
    <EmptyState title="There is no such page">
      <PageLink href={pageUrl.clusters()}>Go to the clusters</PageLink>
    </EmptyState>
  );
}
