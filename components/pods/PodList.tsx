import { useQueryState } from 'nuqs';
import { lazy, Suspense, type ReactNode } from 'react';
import type { ListState } from '@/components/data/listing';
import { DataTable, type Column } from '@/components/ui/DataTable';
import { EmptyState } from '@/components/ui/EmptyState';
import type { PodRow } from '@/lib/features/pods/pod-row';
import { podKey } from './columns';

const CauseDialog = lazy(() => import('./CauseDialog'));

interface Props {
  list: ListState<PodRow>;
  columns: Column<PodRow>[];
  emptyTitle: string;
}

/** A table of pods, and the dialog that a click on a status opens. */
export function PodList({ list, columns, emptyTitle }: Props): ReactNode {
  const [cause, setCause] = useQueryState('cause');
  return (
    <>
      <DataTable
        label="Pods"
        list={list}
        columns={columns}
        keyOf={podKey}
        empty={<EmptyState title={emptyTitle} />}
      />
      <Suspense>{cause && <CauseDialog podKey={cause} onClose={() => void setCause(null)} />}</Suspense>
    </>
  );
}
