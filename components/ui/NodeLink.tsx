import type { ReactNode } from 'react';
import { useCluster } from '@/components/data/url-state';
import { pageUrl } from '@/lib/urls';
import { PageLink } from './PageLink';

export function NodeLink({ name }: { name: string }): ReactNode {
  return <PageLink href={pageUrl.node(useCluster(), name)}>{name}</PageLink>;
}
