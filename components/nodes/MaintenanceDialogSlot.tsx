import { lazy, Suspense, type ReactNode } from 'react';
import { useUrlState } from '@/components/data/url-state';

const MaintenanceDialog = lazy(() => import('./MaintenanceDialog'));

/** Asks for the reason while the URL's `maintain` names nodes. */
export function MaintenanceDialogSlot(): ReactNode {
  const { params, update } = useUrlState();
  return (
    <Suspense>
      {params.maintain && (
        <MaintenanceDialog
          nodes={params.maintain.split(',')}
          onClose={() => update({ maintain: undefined })}
        />
      )}
    </Suspense>
  );
}
