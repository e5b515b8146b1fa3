import { parseAsArrayOf, parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import { lazy, Suspense, type ReactNode } from 'react';
import { useOptionalCluster } from '@/components/data/cluster';
import { useWriteObstacle } from '@/components/data/console';
import { NEW_HISTORY_ENTRY } from '@/components/data/dialog-params';
import { ActionButton } from '@/components/ui/ActionButton';

const FleetDialog = lazy(() => import('./start/FleetDialog'));

const TYPES = ['upgrade', 'replace-image'] as const;
/** `clusters` are those that the form starts with. */
const START_PARAMS = { start: parseAsStringLiteral(TYPES), clusters: parseAsArrayOf(parseAsString) };

interface ButtonProps {
  type: (typeof TYPES)[number];
  clusters?: string[];
  children: ReactNode;
}

export function StartButton({ type, clusters, children }: ButtonProps): ReactNode {
  const [, setParams] = useQueryStates(START_PARAMS);
  // Only the review finds out which objects are written, and so which rights that takes.
  const obstacle = useWriteObstacle('management')();
  return (
    <ActionButton
      variant="outlined"
      obstacle={obstacle}
      onClick={() =>
        void setParams({ start: type, clusters: clusters?.length ? clusters : null }, NEW_HISTORY_ENTRY)
      }
    >
      {children}
    </ActionButton>
  );
}

/** Opens the form of an operation on any page: for the page's cluster, or else for several. */
export function StartSlot(): ReactNode {
  const [{ start, clusters }, setParams] = useQueryStates(START_PARAMS);
  const cluster = useOptionalCluster();
  if (!start) return null;
  return (
    <Suspense>
      <FleetDialog type={start} only={cluster} chosen={clusters ?? []} onClose={() => void setParams(null)} />
    </Suspense>
  );
}
