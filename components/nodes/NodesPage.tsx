'use client';

import Autocomplete from '@mui/material/Autocomplete';
import Box from '@mui/material/Box';
import Checkbox from '@mui/material/Checkbox';
import FormControlLabel from '@mui/material/FormControlLabel';
import TextField from '@mui/material/TextField';
import type { ReactNode } from 'react';
import { useListing } from '@/components/data/listing';
import { useCluster, useUrlState } from '@/components/data/url-state';
import { NodeManagement } from '@/components/shell/NodeManagement';
import { EmptyState } from '@/components/ui/EmptyState';
import { SearchField } from '@/components/ui/SearchField';
import { isLocal } from '@/lib/cluster-ref';
import { apiUrl } from '@/lib/urls';
import type { NodeItem, NodeListing } from '@/lib/views/node-row';
import { NodeButtons } from './actions';
import { NODE_COLUMNS } from './columns';
import { SelectableNodes } from './SelectableNodes';

const CHOICES = [
  { name: 'group', label: 'Group', width: 220 },
  { name: 'version', label: 'Version', width: 150 },
  { name: 'zone', label: 'Zone', width: 160 },
] as const;

const SWITCHES = [
  { name: 'ready', label: 'NotReady', value: 'false' },
  { name: 'cordoned', label: 'Cordoned', value: 'true' },
];

const FILTERS = [...CHOICES, ...SWITCHES].map(({ name }) => name);

export function NodesPage(): ReactNode {
  const cluster = useCluster();
  const { params } = useUrlState();
  const list = useListing<NodeItem>(
    (query) => apiUrl.cluster(cluster, ['nodes'], { ...query, include: 'machines' }),
    FILTERS,
  );
  const { choices } = (list.query.data ?? {}) as Partial<NodeListing>;
  const applies = (name: string | undefined): boolean => name !== 'group' || !isLocal(cluster);
  return (
    <NodeManagement page="nodes">
      <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 1 }}>
        <SearchField label="Search by name, IP or provider ID" />
        {CHOICES.filter(({ name }) => applies(name)).map(({ name, label, width }) => (
          <Autocomplete
            key={name}
            autoHighlight
            size="small"
            sx={{ width }}
            options={choices?.[name] ?? []}
            value={params[name] ?? null}
            onChange={(_, value) => list.steer({ [name]: value ?? undefined })}
            renderInput={(input) => <TextField {...input} label={label} />}
          />
        ))}
        {SWITCHES.map(({ name, label, value }) => (
          <FormControlLabel
            key={name}
            label={label}
            sx={{ mx: 0 }}
            control={
              <Checkbox
                checked={params[name] === value}
                onChange={(_, on) => list.steer({ [name]: on ? value : undefined })}
              />
            }
          />
        ))}
      </Box>
      <SelectableNodes
        label="Nodes"
        list={list}
        columns={NODE_COLUMNS.filter(({ sort }) => applies(sort))}
        empty={<EmptyState title="This cluster has no nodes" />}
        actions={(selected) => <NodeButtons rows={selected} />}
      />
    </NodeManagement>
  );
}
