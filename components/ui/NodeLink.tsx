import type { ReactNode } from 'react';
import { useCluster } from '@/components/data/cluster';
import { pageUrl } from '@/lib/api/urls';
import { PageLink } from './PageLink';
import { SHORTENED, ShortName } from './ShortName';

export function NodeLink({ name }: { name: string }): ReactNode {
  return (
    <PageLink href={pageUrl.node(useCluster(), name)} aria-label={name} sx={SHORTENED}>
      <ShortName name={name} />
    </PageLink>
  );
}
