import Add from '@mui/icons-material/Add';
import Box from '@mui/material/Box';
import Stack from '@mui/material/Stack';
import { parseAsString, useQueryStates } from 'nuqs';
import { lazy, Suspense, type ReactNode } from 'react';
import { useLive } from '@/components/data/api';
import { useWriteObstacle } from '@/components/data/console';
import { NEW_HISTORY_ENTRY } from '@/components/data/dialog-params';
import { useListing } from '@/components/data/listing';
import { useCluster } from '@/components/data/cluster';
import { EventTable } from '@/components/activity/EventTable';
import { useReview } from '@/components/review/ReviewProvider';
import { ActionButton } from '@/components/ui/ActionButton';
import { ActionMenu } from '@/components/ui/ActionMenu';
import { Age } from '@/components/ui/Age';
import { CodeBlock } from '@/components/ui/CodeBlock';
import { DataTable, type Column } from '@/components/ui/DataTable';
import { DialogLink } from '@/components/ui/DialogLink';
import { EmptyState } from '@/components/ui/EmptyState';
import { QueryDialog } from '@/components/ui/QueryDialog';
import { SearchField } from '@/components/ui/SearchField';
import { FactTable, Section } from '@/components/ui/Section';
import { StateNotice } from '@/components/ui/StateNotice';
import { Status } from '@/components/ui/Status';
import { clusterUrl } from '@/lib/api/route-url';
import { need } from '@/lib/capi/rights';
import { KUBELET_CONFIG } from '@/lib/kube/machine-config-operator';
import { nameList } from '@/lib/base/text';
import type { KubeletConfigRow } from '@/lib/features/node-config/form-view';
import { formatYaml } from '@/lib/base/yaml';
import { usePools } from './usePools';

const KubeletConfigDialog = lazy(() => import('./KubeletConfigDialog'));

const PARAMS = { dialog: parseAsString, config: parseAsString };

function conditionOf({ condition, overriddenOn }: KubeletConfigRow): ReactNode {
  if (!condition) return <Status tone="waiting">Not yet seen by the operator</Status>;
  if (condition.type !== 'Success')
    return (
      <Status tone="error">
        {[condition.type, condition.reason, condition.message].filter(Boolean).join(': ')}
      </Status>
    );
  return overriddenOn.length > 0 ? (
    <Status tone="warning">Success, but overridden on {nameList(overriddenOn)}</Status>
  ) : (
    <Status tone="good">Success</Status>
  );
}

function RowMenu({ name }: KubeletConfigRow): ReactNode {
  const cluster = useCluster();
  const review = useReview();
  const [, setParams] = useQueryStates(PARAMS);
  const obstacleTo = useWriteObstacle('workload');
  const actions = [
    {
      label: 'Edit',
      obstacle: obstacleTo(need('patch', KUBELET_CONFIG, name)),
      onSelect: () => void setParams({ dialog: 'edit', config: name }, NEW_HISTORY_ENTRY),
    },
    {
      label: 'Delete',
      obstacle: obstacleTo(need('delete', KUBELET_CONFIG, name)),
      onSelect: () => review({ cluster, change: { type: 'delete-kubelet-config', name } }),
    },
  ];
  return <ActionMenu label={`Actions for ${name}`} actions={actions} />;
}

const poolsOf = ({ pools }: KubeletConfigRow): ReactNode =>
  pools.join(', ') || <Status tone="warning">None</Status>;

const COLUMNS: Column<KubeletConfigRow>[] = [
  {
    label: 'Name',
    sort: 'name',
    cell: ({ name }) => <DialogLink query={{ config: name }}>{name}</DialogLink>,
  },
  { label: 'Pools', cell: poolsOf },
  { label: 'Settings', cell: ({ values }) => nameList(Object.keys(values.kubelet), 3) || null },
  { label: 'Condition', cell: conditionOf },
  { label: 'Age', sort: 'createdAt', align: 'right', cell: ({ createdAt }) => <Age since={createdAt} /> },
  { label: 'Actions', labelHidden: true, align: 'right', cell: (row) => <RowMenu {...row} /> },
];

function Description({ row }: { row: KubeletConfigRow }): ReactNode {
  const { name, uid, values, selector } = row;
  return (
    <Stack spacing={1.5}>
      <FactTable
        label="Summary"
        rows={[
          ['Condition', conditionOf(row)],
          ['Pools', poolsOf(row)],
          ['Automatic system reserve', values.autoSizingReserved ? 'Yes' : 'Not turned on here'],
        ]}
      />
      <Section title="Settings">
        <CodeBlock label="the settings" text={formatYaml(values.kubelet)} />
      </Section>
      <Section title="Pool selector">
        <CodeBlock label="the pool selector" text={formatYaml(selector)} />
      </Section>
      <Section title="Events">
        <EventTable on="workload" object={{ kind: 'KubeletConfig', name, uid: uid ?? undefined }} />
      </Section>
    </Stack>
  );
}

function Dialogs({
  name,
  editing,
  onClose,
}: {
  name?: string;
  editing: boolean;
  onClose: () => void;
}): ReactNode {
  const pools = usePools();
  const configs = useLive(clusterUrl(useCluster(), 'kubelet-configs'));
  const row = configs.data?.items.find((each) => each.name === name);
  if (editing && pools.data && (row || !name))
    return (
      <Suspense>
        <KubeletConfigDialog
          row={row}
          configs={configs.data?.items ?? []}
          pools={pools.data.items}
          onClose={onClose}
        />
      </Suspense>
    );
  return (
    <QueryDialog title={`KubeletConfig ${name ?? ''}`} queries={[configs, pools]} onClose={onClose}>
      <StateNotice subject="KubeletConfigs" freshness={configs.data} />
      {row ? (
        <Description row={row} />
      ) : (
        configs.data?.total !== null && <EmptyState title="It does not exist, or no longer does" />
      )}
    </QueryDialog>
  );
}

export function KubeletConfigs(): ReactNode {
  const cluster = useCluster();
  const [params, setParams] = useQueryStates(PARAMS);
  const list = useListing((query) => clusterUrl(cluster, 'kubelet-configs', query));
  return (
    <>
      <Box sx={{ display: 'flex', justifyContent: 'space-between', gap: 1 }}>
        <SearchField label="Search KubeletConfigs" />
        <ActionButton
          variant="contained"
          startIcon={<Add />}
          obstacle={useWriteObstacle('workload')(need('create', KUBELET_CONFIG))}
          onClick={() => void setParams({ dialog: 'edit' }, NEW_HISTORY_ENTRY)}
        >
          Create KubeletConfig
        </ActionButton>
      </Box>
      <DataTable
        label="KubeletConfigs"
        list={list}
        columns={COLUMNS}
        keyOf={({ name }) => name}
        empty={
          <EmptyState title="No KubeletConfigs">Every pool has the default kubelet settings.</EmptyState>
        }
      />
      {(params.dialog ?? params.config) && (
        <Dialogs
          name={params.config ?? undefined}
          editing={!!params.dialog}
          onClose={() => void setParams(null)}
        />
      )}
    </>
  );
}
