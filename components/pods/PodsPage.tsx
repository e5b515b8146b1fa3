'use client';

import Box from '@mui/material/Box';
import ToggleButton from '@mui/material/ToggleButton';
import ToggleButtonGroup from '@mui/material/ToggleButtonGroup';
import type { ReactNode } from 'react';
import { useListing } from '@/components/data/listing';
import { useCluster, useUrlState } from '@/components/data/url-state';
import { NodeManagement } from '@/components/shell/NodeManagement';
import { SearchField } from '@/components/ui/SearchField';
import { isLocal } from '@/lib/cluster-ref';
import { apiUrl } from '@/lib/urls';
import { POD_FIELDS, type HealthFilter, type PodField, type PodRow } from '@/lib/views/pod-row';
import { ChoiceFilter } from './ChoiceFilter';
import { POD_COLUMNS } from './columns';
import { PodList } from './PodList';
import { usePodSummary } from './summary';

const FILTERS = [...POD_FIELDS, 'group', 'health'];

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
  value?: string;
  onChange: (health: string) => void;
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
      onChange={(_, health: string | null) => onChange(health ?? '')}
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
  const { params } = useUrlState();
  const list = useListing<PodRow>((query) => apiUrl.cluster(cluster, ['pods'], query), FILTERS);
  const filters = Object.fromEntries(FILTERS.map((name) => [name, params[name]]));
  const row = { display: 'flex', flexWrap: 'wrap', gap: 1 };
  return (
    <NodeManagement page="pods">
      <Box sx={row}>
        <SearchField label="Search pods" />
        <HealthButtons value={params.health} onChange={(health) => list.steer({ health })} />
      </Box>
      <Box sx={row}>
        {POD_FIELDS.map((field) => (
          <ChoiceFilter
            key={field}
            {...FIELDS[field]}
            value={params[field]}
            urlFor={(query) => apiUrl.cluster(cluster, ['pod-choices'], { ...filters, ...query, field })}
            onChange={(value) => list.steer({ [field]: value })}
          />
        ))}
        {!isLocal(cluster) && (
          <ChoiceFilter
            label="Group"
            width={180}
            value={params.group}
            urlFor={(query) => apiUrl.cluster(cluster, ['groups'], query)}
            onChange={(group) => list.steer({ group })}
          />
        )}
      </Box>
      <PodList list={list} columns={POD_COLUMNS} emptyTitle="This cluster has no pods" />
    </NodeManagement>
  );
}
