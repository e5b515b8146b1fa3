'use client';

import Tab from '@mui/material/Tab';
import Tabs from '@mui/material/Tabs';
import NextLink from 'next/link';
import type { ReactNode } from 'react';
import { useLive } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { MaintenanceDialogSlot } from '@/components/nodes/MaintenanceDialogSlot';
import { StartButton } from '@/components/operations/StartSlot';
import { PodsTabLabel } from '@/components/pods/PodsTabLabel';
import { PageHeader } from '@/components/ui/PageHeader';
import { clusterUrl } from '@/lib/api/route-url';
import { isLocal } from '@/lib/kube/cluster-ref';
import { pageUrl, type ClusterPage } from '@/lib/api/urls';
import { PAGE_TITLES, pagesOf } from './pages';

interface Props {
  page: ClusterPage;
  actions?: ReactNode;
  children: ReactNode;
}

const TABS: ClusterPage[] = ['groups', 'nodes', 'pods', 'templates', 'capacity', 'unidentified'];

/** The heading and tabs that the pages of Node Management share. */
export function NodeManagement({ page, actions, children }: Props): ReactNode {
  const cluster = useCluster();
  const unidentified = useLive(
    isLocal(cluster) ? undefined : clusterUrl(cluster, 'unidentified', { limit: 1 }),
  ).data?.total;
  const isOffered = (tab: ClusterPage): boolean =>
    tab === 'unidentified' ? !!unidentified : pagesOf(cluster).includes(tab);
  const tabs = TABS.filter((tab) => tab === page || isOffered(tab));
  return (
    <>
      <PageHeader
        title="Node Management"
        actions={
          <>
            {!isLocal(cluster) && <StartButton type="upgrade">Upgrade cluster</StartButton>}
            {actions}
          </>
        }
      />
      <Tabs
        value={page}
        aria-label="Node Management"
        sx={{ mt: -1.5, borderBottom: 1, borderColor: 'divider' }}
      >
        {tabs.map((tab) => (
          <Tab
            key={tab}
            value={tab}
            label={tab === 'pods' ? <PodsTabLabel /> : PAGE_TITLES[tab]}
            component={NextLink}
            href={pageUrl.cluster(cluster, tab)}
          />
        ))}
      </Tabs>
      {children}
      <MaintenanceDialogSlot />
    </>
  );
}
