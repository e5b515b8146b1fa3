import { lazy, Suspense, type ReactNode } from 'react';
import { useOptionalCluster, useUrlState } from '@/components/data/url-state';
import type { MenuAction } from '@/components/ui/ActionMenu';
import { isLocal } from '@/lib/cluster-ref';

const RankingDialog = lazy(() => import('./RankingDialog'));

/** The menu entry that opens the ranking for `NAMESPACE/KIND/NAME`, or for a manifest. */
export function useRankingAction(subject = 'manifest'): MenuAction {
  const cluster = useOptionalCluster();
  const { update } = useUrlState();
  return {
    label: 'Which group serves this pod',
    obstacle: cluster && isLocal(cluster) && 'This cluster has no groups.',
    onSelect: () => update({ serve: subject }, 'push'),
  };
}

export function RankingSlot(): ReactNode {
  const cluster = useOptionalCluster();
  const { params, update } = useUrlState();
  return (
    <Suspense>
      {cluster && params.serve && (
        <RankingDialog subject={params.serve} onClose={() => update({ serve: undefined })} />
      )}
    </Suspense>
  );
}
