import Box from '@mui/material/Box';
import Typography from '@mui/material/Typography';
import type { ReactNode } from 'react';
import { useCluster } from '@/components/data/cluster';
import { PAGE_TITLES } from '@/components/shell/pages';
import { pageUrl, type ClusterPage } from '@/lib/api/urls';
import { PageLink } from './PageLink';

/** The heading of a page about one entry of a list, with the way back to that list. */
export function Breadcrumb({
  list,
  title,
  children,
}: {
  list: ClusterPage;
  title: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'baseline', columnGap: 1.5 }}>
      <PageLink href={pageUrl.cluster(useCluster(), list)} underline="always">
        {PAGE_TITLES[list]}
      </PageLink>
      <span aria-hidden>/</span>
      <Typography variant="h1" sx={{ overflowWrap: 'anywhere' }}>
        {title}
      </Typography>
      {children}
    </Box>
  );
}
