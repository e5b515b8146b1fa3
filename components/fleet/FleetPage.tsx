'use client';

import Box from '@mui/material/Box';
import Typography from '@mui/material/Typography';
import { uniq } from 'es-toolkit';
import { parseAsString } from 'nuqs';
import { useState, type ReactNode } from 'react';
import { SelectorField } from '@/components/clusters/SelectorField';
import { useListing } from '@/components/data/listing';
import { StartButton } from '@/components/operations/StartSlot';
import { DataTable, selectedRows, type Column } from '@/components/ui/DataTable';
import { EmptyState } from '@/components/ui/EmptyState';
import { PageHeader } from '@/components/ui/PageHeader';
import { PageLink } from '@/components/ui/PageLink';
import { SearchField } from '@/components/ui/SearchField';
import { Status } from '@/components/ui/Status';
import { rootUrl } from '@/lib/api/route-url';
import { pageUrl } from '@/lib/api/urls';
import { count } from '@/lib/base/text';
import type { FleetGroupRow } from '@/lib/features/groups/fleet-row';
import { parseClusterKey } from '@/lib/kube/cluster-ref';

function Condition({ trouble, activity, ready, desired }: FleetGroupRow): ReactNode {
  if (trouble.length > 0) return <Status tone="error">{trouble[0]}</Status>;
  if (activity) return <Status tone="busy">{activity}</Status>;
  if (ready === null) return <Status tone="unknown">Unknown</Status>;
  return ready < (desired ?? 0) ? (
    <Status tone="error">Not all Ready</Status>
  ) : (
    <Status tone="good">Healthy</Status>
  );
}

const COLUMNS: Column<FleetGroupRow>[] = [
  {
    label: 'Cluster',
    sort: 'cluster',
    cell: ({ cluster }) => <PageLink href={pageUrl.home(parseClusterKey(cluster))}>{cluster}</PageLink>,
  },
  {
    label: 'Group',
    sort: 'name',
    cell: ({ cluster, name }) => (
      <PageLink href={pageUrl.group(parseClusterKey(cluster), name)} sx={{ fontWeight: 600 }}>
        {name}
      </PageLink>
    ),
  },
  {
    label: 'Ready',
    sort: 'ready',
    align: 'right',
    cell: ({ ready, desired }) => `${ready ?? '?'}/${desired ?? '?'}`,
  },
  { label: 'Status', cell: (row) => <Condition {...row} /> },
  { label: 'Version', sort: 'version', cell: ({ version }) => version },
  { label: 'Image', sort: 'image', cell: ({ image }) => image },
  {
    label: 'Certificates expire',
    sort: 'certificatesExpireAt',
    cell: ({ certificatesExpireAt }) => certificatesExpireAt?.slice(0, 10),
  },
];

const keyOf = ({ cluster, kind, name }: FleetGroupRow): string => `${cluster}/${kind}/${name}`;

export function FleetPage(): ReactNode {
  const list = useListing((query) => rootUrl('groups', query), { selector: parseAsString });
  const [keys, setKeys] = useState<string[]>([]);
  const clusters = uniq(selectedRows(list, keys, keyOf).map(({ cluster }) => cluster));
  return (
    <>
      <PageHeader
        title="Fleet"
        actions={
          <>
            <StartButton type="upgrade" clusters={clusters}>
              Upgrade clusters
            </StartButton>
            <StartButton type="replace-image" clusters={clusters}>
              Replace image
            </StartButton>
          </>
        }
      />
      <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 1 }}>
        <SearchField label="Search groups" />
        <SelectorField value={list.filters.selector} onChange={(selector) => list.setFilters({ selector })} />
        <Typography variant="body2" color="textSecondary" sx={{ ml: 'auto' }}>
          {clusters.length > 0
            ? `The selection is in ${count(clusters.length, 'cluster')}.`
            : 'Select groups to start an operation in their clusters.'}
        </Typography>
      </Box>
      <DataTable
        label="Groups"
        list={list}
        columns={COLUMNS}
        keyOf={keyOf}
        selection={{ keys, onChange: setKeys, nameOf: ({ cluster, name }) => `${name} of ${cluster}` }}
        empty={
          <EmptyState title="No groups">This management cluster has no Cluster with a node group.</EmptyState>
        }
      />
    </>
  );
}
