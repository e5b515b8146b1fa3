'use client';

import Autocomplete from '@mui/material/Autocomplete';
import Box from '@mui/material/Box';
import Checkbox from '@mui/material/Checkbox';
import FormControlLabel from '@mui/material/FormControlLabel';
import TextField from '@mui/material/TextField';
import { parseAsString } from 'nuqs';
import type { ReactNode } from 'react';
import { useListing, type FiltersOf } from '@/components/data/listing';
import { useCluster } from '@/components/data/cluster';
import { NodeManagement } from '@/components/shell/NodeManagement';
import { EmptyState } from '@/components/ui/EmptyState';
import { SearchField } from '@/components/ui/SearchField';
import { clusterUrl } from '@/lib/api/route-url';
import { isLocal } from '@/lib/kube/cluster-ref';
import { NodeButtons } from './actions';
import { NODE_COLUMNS } from './columns';
import { SelectableNodes } from './SelectableNodes';

const CHOICES = [
  { name: 'group', label: 'Group', width: 190 },
  { name: 'version', label: 'Version', width: 140 },
  { name: 'zone', label: 'Zone', width: 140 },
] as const;

const SWITCHES = [
  { name: 'ready', label: 'NotReady', value: 'false' },
  { name: 'cordoned', label: 'Cordoned', value: 'true' },
] as const;

const FILTERS = {
  group: parseAsString,
  version: parseAsString,
  zone: parseAsString,
  ready: parseAsString,
  cordoned: parseAsString,
} satisfies FiltersOf<'nodes'>;

export function NodesPage(): ReactNode {
  const cluster = useCluster();

  const list = useListing(
    (query) => clusterUrl(cluster, 'nodes', { ...query, include: 'machines' }),
    FILTERS,
  );
  const choices = list.query.data?.choices;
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
            value={list.filters[name] ?? null}
            onChange={(_, value) => list.setFilters({ [name]: value })}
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
                checked={list.filters[name] === value}
                onChange={(_, on) => list.setFilters({ [name]: on ? value : null })}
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
