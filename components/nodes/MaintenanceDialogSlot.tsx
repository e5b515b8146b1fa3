import { parseAsArrayOf, parseAsString, useQueryState, type UseQueryStateReturn } from 'nuqs';
import { lazy, Suspense, type ReactNode } from 'react';

const MaintenanceDialog = lazy(() => import('./MaintenanceDialog'));

const NODE_NAMES = parseAsArrayOf(parseAsString).withDefault([]);

export function useMaintenanceParam(): UseQueryStateReturn<string[], string[]> {
  return useQueryState('maintain', NODE_NAMES);
}

/** Asks for the reason while the URL's `maintain` names nodes. */
export function MaintenanceDialogSlot(): ReactNode {
  const [nodes, setNodes] = useMaintenanceParam();
  return (
    <Suspense>
      {nodes.length > 0 && <MaintenanceDialog nodes={nodes} onClose={() => void setNodes(null)} />}
    </Suspense>
  );
}
