import type { ReactNode } from 'react';
import { useWriteObstacle } from '@/components/data/console';
import { useCluster, useUrlState } from '@/components/data/url-state';
import { useReview } from '@/components/review/ReviewProvider';
import { ActionButton } from '@/components/ui/ActionButton';
import { ActionMenu, type MenuAction } from '@/components/ui/ActionMenu';
import { MACHINE } from '@/lib/capi/api';
import { NODE } from '@/lib/kube/node';
import { need } from '@/lib/kube/rights';
import { isLocal } from '@/lib/cluster-ref';
import { NODE_ACTIONS, obstacleFor } from '@/lib/views/node-actions';
import type { NodeItem } from '@/lib/views/node-row';

const DESTRUCTIVE = ['replace-machines', 'remove-and-shrink'];

function useNodeActions(rows: NodeItem[]): (MenuAction & { destructive: boolean })[] {
  const cluster = useCluster();
  const review = useReview();
  const { update } = useUrlState();
  const onNodes = useWriteObstacle('workload')(need('patch', NODE));
  const onMachines = useWriteObstacle('management');
  const nodes = rows.map(({ name }) => name);
  return NODE_ACTIONS.map((action) => {
    const { type, label } = action;
    const destructive = DESTRUCTIVE.includes(type);
    const noMachines = destructive && isLocal(cluster) && 'No Cluster object describes this cluster.';
    const machineNeed = need(type === 'replace-machines' ? 'delete' : 'patch', MACHINE);
    const forbidden = destructive ? onMachines(machineNeed) : onNodes;
    return {
      label,
      destructive,
      obstacle: forbidden ?? (noMachines || obstacleFor(action, rows)),
      onSelect: () =>
        type === 'start-maintenance'
          ? update({ maintain: nodes.join(',') }, 'push')
          : review({ cluster, change: { type, nodes } }),
    };
  });
}

export function NodeButtons({ rows }: { rows: NodeItem[] }): ReactNode {
  return useNodeActions(rows).map(({ label, obstacle, destructive, onSelect }) => (
    <ActionButton
      key={label}
      variant="outlined"
      color={destructive ? 'error' : 'primary'}
      obstacle={obstacle}
      onClick={onSelect}
    >
      {label}
    </ActionButton>
  ));
}

export function NodeMenu({ row }: { row: NodeItem }): ReactNode {
  return <ActionMenu label={`Actions for ${row.name}`} actions={useNodeActions([row])} />;
}
