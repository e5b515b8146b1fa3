'use client';

import Tab from '@mui/material/Tab';
import Tabs from '@mui/material/Tabs';
import NextLink from 'next/link';
import type { ReactNode } from 'react';
import { useLive } from '@/components/data/api';
import { useCluster } from '@/components/data/url-state';
import { MaintenanceDialogSlot } from '@/components/nodes/MaintenanceDialogSlot';
import { PodsTabLabel } from '@/components/pods/PodsTabLabel';
import { PageHeader } from '@/components/ui/PageHeader';
import { isLocal } from '@/lib/cluster-ref';
import type { Listing } from '@/lib/listing';
import { apiUrl, pageUrl, type ClusterPage } from '@/lib/urls';

interface Props {
  page: ClusterPage;
  actions?: ReactNode;
  children: ReactNode;
}

const TABS: { page: ClusterPage; label: ReactNode; needsClusterApi?: boolean }[] = [
  { page: 'groups', label: 'Node Groups', needsClusterApi: true },
  { page: 'nodes', label: 'Nodes' },
  { page: 'pods', label: <PodsTabLabel /> },
  { page: 'templates', label: 'InfraMachineTemplates', needsClusterApi: true },
];

/** The heading and tabs that the pages of Node Management share. */
export function NodeManagement({ page, actions, children }: Props): ReactNode {
  const cluster = useCluster();
  const unidentified = useLive<Listing<unknown>>(
    isLocal(cluster) ? undefined : apiUrl.cluster(cluster, ['unidentified'], { limit: 1 }),
  ).data?.total;
  const tabs = TABS.filter((tab) => tab.page === page || !(tab.needsClusterApi && isLocal(cluster)));
  if (unidentified || page === 'unidentified')
    tabs.push({ page: 'unidentified', label: 'Unidentified Nodes' });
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
      <MaintenanceDialogSlot />
    </>
  );
}
