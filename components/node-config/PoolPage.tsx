import Alert from '@mui/material/Alert';
import Box from '@mui/material/Box';
import Breadcrumbs from '@mui/material/Breadcrumbs';
import Button from '@mui/material/Button';
import Typography from '@mui/material/Typography';
import { upperFirst } from 'es-toolkit';
import NextLink from 'next/link';
import { useQueryStates } from 'nuqs';
import { lazy, Suspense, type ReactNode } from 'react';
import { DIALOG_PARAMS, NEW_HISTORY_ENTRY } from '@/components/data/dialog-params';
import { useListing } from '@/components/data/listing';
import { useCluster } from '@/components/data/cluster';
import { DataTable, type Column } from '@/components/ui/DataTable';
import { EmptyState } from '@/components/ui/EmptyState';
import { NodeLink } from '@/components/ui/NodeLink';
import { PageLink } from '@/components/ui/PageLink';
import { FactTable, Section } from '@/components/ui/Section';
import { Status, type Tone } from '@/components/ui/Status';
import { clusterUrl } from '@/lib/api/route-url';
import { describeNodeDegradation, describePoolDegradation } from '@/lib/features/node-config/wording';
import { pageUrl } from '@/lib/api/urls';
import type { PoolNode, PoolRow } from '@/lib/features/node-config/pool-row';
import { OperatorActions, OperatorConfigs } from './OperatorPool';
import { POOL_COLUMNS } from './Pools';
import { usePools } from './usePools';

const NodeConfigDialog = lazy(() => import('./NodeConfigDialog'));

const TONES: Record<PoolNode['state'], Tone> = {
  waiting: 'waiting',
  draining: 'busy',
  rebooting: 'busy',
  joining: 'busy',
  done: 'good',
  degraded: 'error',
  unknown: 'unknown',
};

const NODE_COLUMNS: Column<PoolNode>[] = [
  { label: 'Name', sort: 'name', cell: ({ name }) => <NodeLink name={name} /> },
  { label: 'Current config', sort: 'current', cell: ({ current }) => current },
  { label: 'Desired config', cell: ({ desired }) => desired },
  { label: 'maxPods', align: 'right', cell: ({ maxPods }) => maxPods },
  {
    label: 'State',
    sort: 'state',
    cell: ({ state, degradation }) => (
      <Status tone={TONES[state]}>
        {upperFirst(state) + (degradation ? `: ${describeNodeDegradation(degradation)}` : '')}
      </Status>
    ),
  },
];

function GroupActions({ pool }: { pool: PoolRow }): ReactNode {
  const cluster = useCluster();
  const [params, setParams] = useQueryStates(DIALOG_PARAMS);
  return (
    <>
      <Button
        component={NextLink}
        href={pageUrl.cluster(cluster, 'groups', { dialog: 'configure', group: pool.name, kind: pool.kind })}
      >
        Group Configuration
      </Button>
      <Button variant="contained" onClick={() => void setParams({ dialog: 'edit' }, NEW_HISTORY_ENTRY)}>
        Edit configuration
      </Button>
      <Suspense>
        {params.dialog === 'edit' && <NodeConfigDialog pool={pool} onClose={() => void setParams(null)} />}
      </Suspense>
    </>
  );
}

export function PoolPage({ name }: { name: string }): ReactNode {
  const cluster = useCluster();
  const pool = usePools().data?.items.find((row) => row.name === name);
  const list = useListing((query) => clusterUrl(cluster, 'pools/:pool/nodes', { ...query, pool: name }));
  const [, ...facts] = POOL_COLUMNS;
  return (
    <>
      <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 1, minHeight: 32 }}>
        <Breadcrumbs aria-label="Pool" sx={{ flex: 1 }}>
          <PageLink href={pageUrl.cluster(cluster, 'node-config')}>Pools</PageLink>
          <Typography color="textPrimary">{name}</Typography>
        </Breadcrumbs>
        {pool?.paused && <Status tone="paused">Paused</Status>}
        {pool && (pool.operator ? <OperatorActions pool={pool} /> : <GroupActions pool={pool} />)}
      </Box>
      {pool && (
        <FactTable
          label="Pool status"
          headings={['Name', ...facts.map(({ label }) => label)]}
          rows={[[name, ...facts.map(({ cell }) => cell(pool))]]}
        />
      )}
      {pool?.degradation && <Alert severity="error">{describePoolDegradation(pool.degradation)}</Alert>}
      <Section title="Nodes">
        <DataTable
          label="Nodes"
          list={list}
          columns={NODE_COLUMNS}
          keyOf={(node) => node.name}
          empty={<EmptyState title="This pool has no nodes" />}
        />
      </Section>
      {pool?.operator && <OperatorConfigs pool={pool} />}
    </>
  );
}
