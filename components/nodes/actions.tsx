import type { ReactNode } from 'react';
import { useWriteObstacle } from '@/components/data/console';
import { useCluster } from '@/components/data/cluster';
import { NEW_HISTORY_ENTRY } from '@/components/data/dialog-params';
import { useReview } from '@/components/review/ReviewProvider';
import { ActionButton } from '@/components/ui/ActionButton';
import { ActionMenu, type MenuAction } from '@/components/ui/ActionMenu';
import { MACHINE } from '@/lib/capi/api';
import { describeSelectionObstacle, NODE_ACTION_LABELS } from '@/lib/features/nodes/wording/menu';
import { NODE } from '@/lib/kube/node';
import { need } from '@/lib/capi/rights';
import { isLocal } from '@/lib/kube/cluster-ref';
import { NODE_ACTIONS, selectionObstacle, type NodeAction } from '@/lib/features/nodes/actions';
import type { NodeItem } from '@/lib/features/nodes/node-row';
import { useMaintenanceParam } from './MaintenanceDialogSlot';

const DESTRUCTIVE: NodeAction[] = ['replace-machines', 'remove-and-shrink'];

function useNodeActions(rows: NodeItem[]): (MenuAction & { destructive: boolean })[] {
  const cluster = useCluster();
  const review = useReview();
  const [, askForMaintenance] = useMaintenanceParam();
  const onNodes = useWriteObstacle('workload')(need('patch', NODE));
  const onMachines = useWriteObstacle('management');
  const nodes = rows.map(({ name }) => name);
  return NODE_ACTIONS.map((type) => {
    const destructive = DESTRUCTIVE.includes(type);
    const noMachines = destructive && isLocal(cluster) && 'No Cluster object describes this cluster.';
    const machineNeed = need(type === 'replace-machines' ? 'delete' : 'patch', MACHINE);
    const forbidden = destructive ? onMachines(machineNeed) : onNodes;
    const unfit = selectionObstacle(type, rows);
    return {
      label: NODE_ACTION_LABELS[type],
      destructive,
      obstacle: forbidden ?? (noMachines || (unfit && describeSelectionObstacle(unfit))),
      onSelect: () =>
        type === 'start-maintenance'
          ? void askForMaintenance(nodes, NEW_HISTORY_ENTRY)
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
