import { useQueryState } from 'nuqs';
import { lazy, Suspense, type ReactNode } from 'react';
import { useOptionalCluster } from '@/components/data/cluster';
import { NEW_HISTORY_ENTRY } from '@/components/data/dialog-params';
import type { MenuAction } from '@/components/ui/ActionMenu';
import { isLocal } from '@/lib/kube/cluster-ref';

const RankingDialog = lazy(() => import('./RankingDialog'));

/** The menu entry that opens the ranking for `NAMESPACE/KIND/NAME`, or for a manifest. */
export function useRankingAction(subject = 'manifest'): MenuAction {
  const cluster = useOptionalCluster();
  const [, setSubject] = useQueryState('serve');
  return {
    label: 'Which group serves this pod',
    obstacle: cluster && isLocal(cluster) && 'This cluster has no groups.',
    onSelect: () => void setSubject(subject, NEW_HISTORY_ENTRY),
  };
}

export function RankingSlot(): ReactNode {
  const cluster = useOptionalCluster();
  const [subject, setSubject] = useQueryState('serve');
  return (
    <Suspense>
      {cluster && subject && <RankingDialog subject={subject} onClose={() => void setSubject(null)} />}
    </Suspense>
  );
}
