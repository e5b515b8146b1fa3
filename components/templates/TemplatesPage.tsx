'use client';

import Box from '@mui/material/Box';
import { useQueryState } from 'nuqs';
import { lazy, Suspense, useState, type ReactNode } from 'react';
import { useWriteObstacle } from '@/components/data/console';
import { NEW_HISTORY_ENTRY } from '@/components/data/dialog-params';
import { useListing } from '@/components/data/listing';
import { useCluster } from '@/components/data/cluster';
import { useReview } from '@/components/review/ReviewProvider';
import { NodeManagement } from '@/components/shell/NodeManagement';
import { ActionButton } from '@/components/ui/ActionButton';
import { Age } from '@/components/ui/Age';
import { DataTable, selectedRows, type Column } from '@/components/ui/DataTable';
import { DialogLink } from '@/components/ui/DialogLink';
import { EmptyState } from '@/components/ui/EmptyState';
import { SearchField } from '@/components/ui/SearchField';
import { clusterUrl } from '@/lib/api/route-url';
import { need } from '@/lib/capi/rights';
import type { TemplateRow } from '@/lib/features/templates/template-row';

const TemplateViewer = lazy(() => import('./TemplateViewer'));

const keyOf = ({ kind, name }: TemplateRow): string => `${kind}/${name}`;

export function TemplatesPage(): ReactNode {
  const cluster = useCluster();
  const review = useReview();
  const [viewed, setViewed] = useQueryState('view');
  const obstacleTo = useWriteObstacle('management');
  const writeObstacle = (rows: TemplateRow[]): string | undefined =>
    obstacleTo(...rows.map(({ apiGroup, kind, name }) => need('delete', { group: apiGroup, kind }, name)));
  const list = useListing((query) =>
    clusterUrl(cluster, 'templates', { ...query, include: 'unused-bootstrap' }),
  );
  const [keys, setKeys] = useState<string[]>([]);
  const selected = selectedRows(list, keys, keyOf);

  const view = (rows: TemplateRow[]): void => void setViewed(rows.map(keyOf).join(','), NEW_HISTORY_ENTRY);
  const remove = (rows: TemplateRow[]): void =>
    review({
      cluster,
      change: { type: 'delete-templates', templates: rows.map(({ kind, name }) => ({ kind, name })) },
      onApplied: () => setKeys([]),
    });
  const kept = selected.find(({ deletable }) => !deletable);
  const selectionObstacle =
    selected.length === 0 ? 'Select the templates to delete.' : kept && `${kept.name}: ${kept.keptBecause}`;

  const columns: Column<TemplateRow>[] = [
    {
      label: 'Name',
      sort: 'name',
      cell: (row) => <DialogLink query={{ view: keyOf(row) }}>{row.name}</DialogLink>,
    },
    { label: 'Kind', sort: 'kind', cell: ({ kind }) => kind },
    {
      label: 'Size',
      sort: 'size',
      cell: ({ size }) => size && <Box sx={{ whiteSpace: 'nowrap' }}>{size}</Box>,
    },
    { label: 'Image', sort: 'image', cell: ({ image }) => image },
    {
      label: 'Used by',
      sort: 'usedBy',
      cell: ({ usedBy, deletable }) => usedBy.join(', ') || (deletable ? 'Unused' : 'Not known'),
    },
    { label: 'Age', sort: 'createdAt', align: 'right', cell: ({ createdAt }) => <Age since={createdAt} /> },
    {
      label: 'Actions',
      labelHidden: true,
      align: 'right',
      cell: (row) => (
        <ActionButton
          color="error"
          obstacle={writeObstacle([row]) ?? row.keptBecause}
          onClick={() => remove([row])}
        >
          Delete
        </ActionButton>
      ),
    },
  ];

  return (
    <NodeManagement page="templates">
      <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 1 }}>
        <SearchField label="Search templates" />
        <Box sx={{ flex: 1 }} />
        <ActionButton
          variant="outlined"
          obstacle={selected.length !== 2 && 'Select two templates to compare.'}
          onClick={() => view(selected)}
        >
          Compare
        </ActionButton>
        <ActionButton
          variant="outlined"
          color="error"
          obstacle={writeObstacle(selected) ?? selectionObstacle}
          onClick={() => remove(selected)}
        >
          Delete selected
        </ActionButton>
      </Box>
      <DataTable
        label="Templates"
        list={list}
        columns={columns}
        keyOf={keyOf}
        selection={{ keys, onChange: setKeys, nameOf: ({ name }) => name }}
        empty={<EmptyState title="This cluster has no machine templates" />}
      />
      <Suspense>
        {viewed && <TemplateViewer keys={viewed.split(',')} onClose={() => void setViewed(null)} />}
      </Suspense>
    </NodeManagement>
  );
}
