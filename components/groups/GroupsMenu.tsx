import type { ReactNode } from 'react';
import { useWriteObstacle } from '@/components/data/console';
import { useCluster } from '@/components/data/cluster';
import { useRankingAction } from '@/components/ranking/RankingSlot';
import { useReview } from '@/components/review/ReviewProvider';
import { ActionMenu } from '@/components/ui/ActionMenu';

export function GroupsMenu(): ReactNode {
  const cluster = useCluster();
  const review = useReview();
  const exportPriorities = {
    label: 'Export priorities',
    // Only the review finds out where the autoscaler runs, and so which right this takes.
    obstacle: useWriteObstacle('management')(),
    onSelect: () => review({ cluster, change: { type: 'export-priorities' } }),
  };
  return <ActionMenu label="More actions" actions={[useRankingAction(), exportPriorities]} />;
}
