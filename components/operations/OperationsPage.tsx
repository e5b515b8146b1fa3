'use client';

import { uniq } from 'es-toolkit';
import type { ReactNode } from 'react';
import { useFrequent } from '@/components/data/api';
import { useListing } from '@/components/data/listing';
import { Age } from '@/components/ui/Age';
import { DataTable, type Column } from '@/components/ui/DataTable';
import { EmptyState } from '@/components/ui/EmptyState';
import { PageHeader } from '@/components/ui/PageHeader';
import { PageLink } from '@/components/ui/PageLink';
import { SearchField } from '@/components/ui/SearchField';
import { rootUrl } from '@/lib/api/route-url';
import { pageUrl } from '@/lib/api/urls';
import { nameList } from '@/lib/base/text';
import type { OperationView } from '@/lib/features/operations/view';
import { PhaseStatus } from './PhaseStatus';
import { StartButton } from './StartSlot';

const COLUMNS: Column<OperationView>[] = [
  {
    label: 'Operation',
    sort: 'type',
    cell: ({ id, title }) => (
      <PageLink href={pageUrl.operation(id)} sx={{ fontWeight: 600 }}>
        {title}
      </PageLink>
    ),
  },
  { label: 'Status', sort: 'phase', cell: (operation) => <PhaseStatus {...operation} /> },
  {
    label: 'Steps done',
    align: 'right',
    cell: ({ steps }) =>
      `${steps.filter(({ phase }) => phase === 'done' || phase === 'skipped').length} of ${steps.length}`,
  },
  { label: 'Clusters', cell: ({ steps }) => nameList(uniq(steps.map(({ cluster }) => cluster)), 3) || null },
  { label: 'Reason', cell: ({ reason }) => reason },
  { label: 'Started by', cell: ({ startedBy }) => startedBy },
  { label: 'Age', sort: 'createdAt', align: 'right', cell: ({ createdAt }) => <Age since={createdAt} /> },
];

export function OperationsPage(): ReactNode {
  const list = useListing((query) => rootUrl('operations', query), {}, useFrequent);
  return (
    <>
      <PageHeader
        title="Operations"
        actions={
          <>
            <SearchField label="Search operations" />
            <StartButton type="upgrade">Upgrade clusters</StartButton>
            <StartButton type="replace-image">Replace image</StartButton>
          </>
        }
      />
      <DataTable
        label="Operations"
        list={list}
        columns={COLUMNS}
        keyOf={({ id }) => id}
        empty={
          <EmptyState title="No operations yet">
            An operation is long work that you review once: an upgrade, a new image for many clusters, or the
            move of a group. Nodedeck takes its steps in order, and halts when something is worse than you
            approved.
          </EmptyState>
        }
      />
    </>
  );
}
