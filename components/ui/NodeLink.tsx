import type { ReactNode } from 'react';
import { useCluster } from '@/components/data/cluster';
import { pageUrl } from '@/lib/api/urls';
import { PageLink } from './PageLink';

export function NodeLink({ name }: { name: string }): ReactNode {
  return <PageLink href={pageUrl.node(useCluster(), name)}>{name}</PageLink>;
}
