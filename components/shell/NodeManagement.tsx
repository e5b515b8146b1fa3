'use client';

import Tab from '@mui/material/Tab';
import Tabs from '@mui/material/Tabs';
import NextLink from 'next/link';
import type { ReactNode } from 'react';
import { useCluster } from '@/components/data/url-state';
import { PageHeader } from '@/components/ui/PageHeader';
import { isLocal } from '@/lib/cluster-ref';
import { pageUrl, type ClusterPage } from '@/lib/urls';

interface Props {
  page: ClusterPage;
  actions?: ReactNode;
  children: ReactNode;
}

const TABS: { page: ClusterPage; label: string; needsClusterApi?: boolean }[] = [
  { page: 'groups', label: 'Node Groups', needsClusterApi: true },
  { page: 'templates', label: 'InfraMachineTemplates', needsClusterApi: true },
];

/** The heading and tabs that the pages of Node Management share. */
export function NodeManagement({ page, actions, children }: Props): ReactNode {
  const cluster = useCluster();
  const tabs = TABS.filter((tab) => tab.page === page || !(tab.needsClusterApi && isLocal(cluster)));
  return (
    <>
      <PageHeader title="Node Management" actions={actions} />
      <Tabs
        value={page}
        aria-label="Node Management"
        sx={{ mt: -1.5, borderBottom: 1, borderColor: 'divider' }}
      >
        {tabs.map((tab) => (
          <Tab
            key={tab.page}
            value={tab.page}
            label={tab.label}
            component={NextLink}
            href={pageUrl.cluster(cluster, tab.page)}
          />
        ))}
      </Tabs>
      {children}
    </>
  );
}
