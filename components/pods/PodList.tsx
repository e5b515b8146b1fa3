import { lazy, Suspense, type ReactNode } from 'react';
import type { ListState } from '@/components/data/listing';
import { useUrlState } from '@/components/data/url-state';
import { DataTable, type Column } from '@/components/ui/DataTable';
import { EmptyState } from '@/components/ui/EmptyState';
import type { PodRow } from '@/lib/views/pod-row';
import { podKey } from './columns';

const CauseDialog = lazy(() => import('./CauseDialog'));

interface Props {
  list: ListState<PodRow>;
  columns: Column<PodRow>[];
  emptyTitle: string;
}

/** A table of pods, and the dialog that a click on a status opens. */
export function PodList({ list, columns, emptyTitle }: Props): ReactNode {
  const { params, update } = useUrlState();
  return (
    <>
      <DataTable
        label="Pods"
        list={list}
        columns={columns}
        keyOf={podKey}
        empty={<EmptyState title={emptyTitle} />}
      />
      <Suspense>
        {params.cause && <CauseDialog podKey={params.cause} onClose={() => update({ cause: undefined })} />}
      </Suspense>
    </>
  );
}
