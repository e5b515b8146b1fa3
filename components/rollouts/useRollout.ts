import { useLivePart } from '@/components/data/api';
import { useWriteObstacle } from '@/components/data/console';
import { useCluster } from '@/components/data/cluster';
import { useReview } from '@/components/review/ReviewProvider';
import type { MenuAction } from '@/components/ui/ActionMenu';
import { clusterUrl } from '@/lib/api/route-url';
import { MACHINE } from '@/lib/capi/api';
import { groupNeed, need } from '@/lib/capi/rights';
import type { RolloutAction } from '@/lib/features/rollouts/obstacles';
import type { RolloutRow } from '@/lib/features/rollouts/rollout-row';

export interface Rollout {
  /** Missing while it loads. */
  row?: RolloutRow;
  actions: Record<'pause' | 'resume' | 'restart' | 'replace', MenuAction>;
}

/** One group's rollout, and what can be done to it. All cards share one request. */
export function useRollout({ name, kind }: { name: string; kind: string }): Rollout {
  const cluster = useCluster();
  const review = useReview();
  const obstacleTo = useWriteObstacle('management');
  const { data: row } = useLivePart(clusterUrl(cluster, 'rollouts'), ({ items }) =>
    items.find((each) => each.name === name && each.kind === kind),
  );
  const group = { name, kind };
  const action = (label: string, type: RolloutAction): MenuAction => ({
    label,
    obstacle:
      obstacleTo(
        type === 'replace-outdated'
          ? need('delete', MACHINE)
          : groupNeed('patch', { name: row?.object?.name, kind }, cluster.name),
      ) ?? row?.obstacles[type],
    onSelect: () =>
      review({
        cluster,
        change: type === 'restart-rollout' ? { type, group, at: new Date().toISOString() } : { type, group },
      }),
  });
  return {
    row,
    actions: {
      pause: action('Pause rollout', 'pause-rollout'),
      resume: action('Resume', 'resume-rollout'),
      restart: action('Restart rollout', 'restart-rollout'),
      replace: action('Replace outdated machines', 'replace-outdated'),
    },
  };
}
