'use client';

import Box from '@mui/material/Box';
import ToggleButton from '@mui/material/ToggleButton';
import ToggleButtonGroup from '@mui/material/ToggleButtonGroup';
import { parseAsString, parseAsStringLiteral } from 'nuqs';
import type { ReactNode } from 'react';
import { useListing, type FiltersOf } from '@/components/data/listing';
import { useCluster } from '@/components/data/cluster';
import { NodeManagement } from '@/components/shell/NodeManagement';
import { SearchField } from '@/components/ui/SearchField';
import { clusterUrl } from '@/lib/api/route-url';
import { isLocal } from '@/lib/kube/cluster-ref';
import { HEALTH_FILTERS, POD_FIELDS, type HealthFilter, type PodField } from '@/lib/features/pods/pod-row';
import { ChoiceFilter } from './ChoiceFilter';
import { POD_COLUMNS } from './columns';
import { PodList } from './PodList';
import { usePodSummary } from './summary';

const FILTERS = {
  status: parseAsString,
  qos: parseAsString,
  node: parseAsString,
  namespace: parseAsString,
  group: parseAsString,
  health: parseAsStringLiteral(HEALTH_FILTERS),
} satisfies FiltersOf<'pods'>;

const FIELDS: Record<PodField, { label: string; width: number }> = {
  status: { label: 'Status', width: 200 },
  qos: { label: 'QoS', width: 156 },
  node: { label: 'Node', width: 250 },
  namespace: { label: 'Namespace', width: 180 },
};

function HealthButtons({
  value,
  onChange,
}: {
  value?: HealthFilter;
  onChange: (health: HealthFilter | null) => void;
}): ReactNode {
  const counts = usePodSummary()?.counts;
  const buttons: [value: HealthFilter | '', label: string, amount?: number][] = [
    ['', 'All', counts?.all],
    ['not-running', 'Not Running', counts ? counts.trouble + counts.completed : undefined],
    ['trouble', 'In trouble', counts?.trouble],
    ['completed', 'Completed', counts?.completed],
  ];
  return (
    <ToggleButtonGroup
      exclusive
      size="small"
      aria-label="Health"
      value={value ?? ''}
      onChange={(_, health: HealthFilter | '' | null) => onChange(health || null)}
    >
      {buttons.map(([health, label, amount]) => (
        <ToggleButton key={health} value={health} sx={{ gap: 0.75, px: 1.25, color: 'text.secondary' }}>
          {label} <span style={{ fontWeight: 400 }}>{amount?.toLocaleString('en')}</span>
        </ToggleButton>
      ))}
    </ToggleButtonGroup>
  );
}

export function PodsPage(): ReactNode {
  const cluster = useCluster();

  const list = useListing((query) => clusterUrl(cluster, 'pods', query), FILTERS);
  const { filters, setFilters } = list;
  const row = { display: 'flex', flexWrap: 'wrap', gap: 1 };
  return (
    <NodeManagement page="pods">
      <Box sx={row}>
        <SearchField label="Search pods" />
        <HealthButtons value={filters.health} onChange={(health) => setFilters({ health })} />
      </Box>
      <Box sx={row}>
        {POD_FIELDS.map((field) => (
          <ChoiceFilter
            key={field}
            {...FIELDS[field]}
            value={filters[field]}
            urlFor={(query) => clusterUrl(cluster, 'pod-choices', { ...filters, ...query, field })}
            onChange={(value) => setFilters({ [field]: value })}
          />
        ))}
        {!isLocal(cluster) && (
          <ChoiceFilter
            label="Group"
            width={180}
            value={filters.group}
            urlFor={(query) => clusterUrl(cluster, 'groups', query)}
            onChange={(group) => setFilters({ group })}
          />
        )}
      </Box>
      <PodList list={list} columns={POD_COLUMNS} emptyTitle="This cluster has no pods" />
    </NodeManagement>
  );
}
