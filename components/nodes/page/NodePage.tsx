'use client';

import Alert from '@mui/material/Alert';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import Skeleton from '@mui/material/Skeleton';
import Stack from '@mui/material/Stack';
import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { RequestRefused, useLive } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { NEW_HISTORY_ENTRY } from '@/components/data/dialog-params';
import { MachineDiagnoses } from '@/components/diagnosis/MachineDiagnoses';
import { EventTable } from '@/components/activity/EventTable';
import { NodeButtons } from '@/components/nodes/actions';
import { MaintenanceDialogSlot } from '@/components/nodes/MaintenanceDialogSlot';
import { NodeState } from '@/components/nodes/NodeState';
import { PodTable } from '@/components/pods/PodTable';
import { Age } from '@/components/ui/Age';
import { Breadcrumb } from '@/components/ui/Breadcrumb';
import { QueryError, StateNotice } from '@/components/ui/StateNotice';
import { clusterUrl } from '@/lib/api/route-url';
import { isLocal } from '@/lib/kube/cluster-ref';
import type { NodeDetail } from '@/lib/features/nodes/detail';
import type { NodeItem } from '@/lib/features/nodes/node-row';
import { Conditions, MachineConditions } from './Conditions';
import { DrainPanel } from './DrainPanel';
import { Metadata } from './Metadata';
import { NodeGone } from './NodeGone';
import { NodeYaml } from './NodeYaml';
import { Overview } from './Overview';
import { Resources } from './Resources';
import { Volumes } from './Volumes';
import { Section, TWO_COLUMNS } from '@/components/ui/Section';

function Body({ row, detail }: { row: NodeItem; detail: NodeDetail }): ReactNode {
  const { node, machine, origins } = detail;
  const { maintenance, drain, load } = row;
  return (
    <>
      {maintenance && (
        <Alert severity="warning" sx={{ overflowWrap: 'anywhere' }}>
          In maintenance for <Age since={maintenance.since} />, started by {maintenance.by}:{' '}
          {maintenance.reason}
          {!row.cordoned && (
            <div>
              Somebody has uncordoned the node since, so it takes pods again. End the maintenance, or cordon
              it.
            </div>
          )}
        </Alert>
      )}
      {machine && <MachineDiagnoses machine={machine.name} />}
      {drain && <DrainPanel node={row.name} drain={drain} />}
      <Box sx={TWO_COLUMNS}>
        <Stack spacing={1.5}>
          <Overview row={row} detail={detail} />
          {node && <Conditions title="Conditions" conditions={node.conditions} />}
        </Stack>
        {node ? (
          <Stack spacing={1.5}>
            {load && <Resources node={node.name} load={load} />}
            <Metadata node={node} field="labels" origins={origins} />
            <Metadata node={node} field="taints" origins={origins} />
          </Stack>
        ) : (
          machine && <MachineConditions machine={machine.name} />
        )}
      </Box>
      {node && (
        <>
          <Volumes node={node.name} />
          <Section title="Pods">
            <PodTable node={node.name} />
          </Section>
          <Section title="Events">
            <EventTable on="workload" object={{ kind: 'Node', name: node.name }} />
          </Section>
          {machine && <MachineConditions machine={machine.name} />}
        </>
      )}
      {machine && (
        <Section title="Machine events">
          <EventTable on="management" label="Machine events" object={{ ...machine, kind: 'Machine' }} />
        </Section>
      )}
    </>
  );
}

/** A node, or a machine that has none yet. */
export function NodePage({ name }: { name: string }): ReactNode {
  const cluster = useCluster();
  const [dialog, setDialog] = useQueryState('dialog');
  const query = useLive(clusterUrl(cluster, 'nodes/:node', { node: name }));
  const isGone = query.error instanceof RequestRefused;
  const data = isGone ? undefined : query.data;
  const row = data?.row;
  const loading =
    !query.error && (!data || Object.values(data.sources).some(({ state }) => state === 'loading'));
  return (
    <>
      <Breadcrumb list="nodes" title={row?.name ?? name}>
        {row && <NodeState row={{ ...row, drain: null, maintenance: null }} />}
      </Breadcrumb>
      {row && (
        <Box sx={{ display: 'flex', flexWrap: 'wrap', gap: 1, mt: -0.5 }}>
          <NodeButtons rows={[row]} />
          {data.node && (
            <Button sx={{ ml: 'auto' }} onClick={() => void setDialog('yaml', NEW_HISTORY_ENTRY)}>
              YAML
            </Button>
          )}
        </Box>
      )}
      {isGone ? <NodeGone name={name} last={query.data} /> : <QueryError query={query} />}
      <StateNotice subject="Nodes" freshness={data?.sources.nodes} />
      {!isLocal(cluster) && <StateNotice subject="Machines" freshness={data?.sources.machines} />}
      {row ? <Body row={row} detail={data} /> : loading && <Skeleton variant="rounded" height={360} />}
      {dialog === 'yaml' && row && <NodeYaml node={row.name} onClose={() => void setDialog(null)} />}
      <MaintenanceDialogSlot />
    </>
  );
}
