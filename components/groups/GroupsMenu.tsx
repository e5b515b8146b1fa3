import type { ReactNode } from 'react';
import { useWriteObstacle } from '@/components/data/console';
import { useCluster } from '@/components/data/url-state';
import { useRankingAction } from '@/components/ranking/RankingSlot';
import { useReview } from '@/components/review/ReviewProvider';
import { ActionMenu } from '@/components/ui/ActionMenu';
import { need } from '@/lib/kube/rights';

export function GroupsMenu(): ReactNode {
  const cluster = useCluster();
  const review = useReview();
  const exportPriorities = {
    label: 'Export priorities',
    obstacle: useWriteObstacle('workload', 'kube-system')(need('patch', { group: '', kind: 'ConfigMap' })),
    onSelect: () => review({ cluster, change: { type: 'export-priorities' } }),
  };
  return <ActionMenu label="More actions" actions={[useRankingAction(), exportPriorities]} />;
}
