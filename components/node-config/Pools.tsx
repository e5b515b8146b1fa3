import Typography from '@mui/material/Typography';
import type { ReactNode } from 'react';
import { useListing } from '@/components/data/listing';
import { useCluster } from '@/components/data/cluster';
import { DataTable, type Column } from '@/components/ui/DataTable';
import { EmptyState } from '@/components/ui/EmptyState';
import { PageLink } from '@/components/ui/PageLink';
import { Status, type Tone } from '@/components/ui/Status';
import { clusterUrl } from '@/lib/api/route-url';
import type { Platform } from '@/lib/capi/kubelet/fields';
import { pageUrl } from '@/lib/api/urls';
import type { PoolRow } from '@/lib/features/node-config/pool-row';
import { OperatorHealth } from './OperatorHealth';

function flag(value: boolean | null, tone: Tone): ReactNode {
  if (value === null) return <Status tone="unknown">Unknown</Status>;
  return value ? <Status tone={tone}>True</Status> : 'False';
}

function PoolLink({ name, paused }: PoolRow): ReactNode {
  return (
    <>
      <PageLink
        href={pageUrl.cluster(useCluster(), 'node-config', { pool: name })}
        sx={{ fontWeight: 600, mr: 1 }}
      >
        {name}
      </PageLink>
      {paused && <Status tone="paused">Paused</Status>}
    </>
  );
}

export const POOL_COLUMNS: Column<PoolRow>[] = [
  { label: 'Name', sort: 'name', cell: (row) => <PoolLink {...row} /> },
  { label: 'Current config', sort: 'config', cell: ({ config }) => config },
  { label: 'Updated', cell: ({ updated }) => flag(updated, 'good') },
  { label: 'Updating', cell: ({ updating }) => flag(updating, 'busy') },
  { label: 'Degraded', cell: ({ degraded }) => flag(degraded, 'error') },
  { label: 'Machines', sort: 'machines', align: 'right', cell: ({ machines }) => machines },
  { label: 'Ready machines', align: 'right', cell: ({ readyMachines }) => readyMachines },
  { label: 'Updated machines', align: 'right', cell: ({ updatedMachines }) => updatedMachines },
  { label: 'Degraded machines', align: 'right', cell: ({ degradedMachines }) => degradedMachines },
];

export function Pools({ platform }: { platform: Platform | undefined }): ReactNode {
  const cluster = useCluster();
  const list = useListing((query) => clusterUrl(cluster, 'pools', query));
  return (
    <>
      <DataTable
        label="Pools"
        list={list}
        columns={POOL_COLUMNS}
        keyOf={({ kind, name }) => `${kind}/${name}`}
        empty={<EmptyState title="This cluster has no pools" />}
      />
      {platform === 'openshift' && <OperatorHealth />}
      <Typography variant="body2" color="textSecondary">
        This page is about what runs on the nodes. How many there are, and of what size, is under{' '}
        <PageLink href={pageUrl.home(cluster)} underline="always">
          Node Management
        </PageLink>
        .
      </Typography>
    </>
  );
}
