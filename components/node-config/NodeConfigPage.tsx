'use client';

import Tab from '@mui/material/Tab';
import Tabs from '@mui/material/Tabs';
import NextLink from 'next/link';
import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useCluster } from '@/components/data/cluster';
import { PageHeader } from '@/components/ui/PageHeader';
import { pageUrl } from '@/lib/api/urls';
import { KubeletConfigs } from './KubeletConfigs';
import { MachineConfigs } from './MachineConfigs';
import { PoolPage } from './PoolPage';
import { Pools } from './Pools';
import { usePools } from './usePools';

const TABS = { pools: 'Pools', 'machine-configs': 'MachineConfigs', 'kubelet-configs': 'KubeletConfigs' };

export function NodeConfigPage(): ReactNode {
  const cluster = useCluster();
  const [params] = useQueryStates({ view: parseAsString, pool: parseAsString });
  const platform = usePools().data?.platform;
  const view = Object.keys(TABS).find((id) => id === params.view) ?? 'pools';
  return (
    <>
      <PageHeader title="Node Configuration" />
      {platform === 'openshift' && (
        <Tabs
          value={view}
          aria-label="Node Configuration"
          sx={{ mt: -1.5, borderBottom: 1, borderColor: 'divider' }}
        >
          {Object.entries(TABS).map(([id, label]) => (
            <Tab
              key={id}
              value={id}
              label={label}
              component={NextLink}
              href={pageUrl.cluster(cluster, 'node-config', { view: id })}
            />
          ))}
        </Tabs>
      )}
      {view === 'machine-configs' && <MachineConfigs />}
      {view === 'kubelet-configs' && <KubeletConfigs />}
      {view === 'pools' && (params.pool ? <PoolPage name={params.pool} /> : <Pools platform={platform} />)}
    </>
  );
}
