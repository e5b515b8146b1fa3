import { useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useCluster } from '@/components/data/cluster';
import { useWriteObstacle } from '@/components/data/console';
import { NEW_HISTORY_ENTRY } from '@/components/data/dialog-params';
import { useReview } from '@/components/review/ReviewProvider';
import { ActionMenu, type MenuAction } from '@/components/ui/ActionMenu';
import { groupNeed, need } from '@/lib/capi/rights';
import type { GroupRow } from '@/lib/features/groups/group-row';
import type { GroupActionKind } from '@/lib/features/nodes/kinds';
import { GROUP_DIALOG_PARAMS } from './dialog-params';

interface MenuProps {
  group: GroupRow;
  rolloutActions: MenuAction[];
}

export function GroupMenu({ group, rolloutActions }: MenuProps): ReactNode {
  const { name, kind, role, activity } = group;
  const cluster = useCluster();
  const review = useReview();
  const [, setDialog] = useQueryStates(GROUP_DIALOG_PARAMS);
  const notAWorker =
    role === 'control-plane'
      ? 'A cluster has exactly one control plane.'
      : role === 'pool' && 'Nodedeck cannot do this for a MachinePool.';
  const obstacleTo = useWriteObstacle('management');
  const obstacle = (verb: 'create' | 'delete'): MenuAction['obstacle'] =>
    obstacleTo(groupNeed(verb, group, cluster.name)) ??
    (notAWorker || (activity === 'Deleting' && 'It is being deleted.'));
  const nodeObstacle =
    useWriteObstacle('workload')(need('patch', { group: '', kind: 'Node' })) ??
    (group.nodes === 0 && 'It has no nodes.');
  const onNodes = (label: string, type: GroupActionKind): MenuAction => ({
    label,
    obstacle: nodeObstacle,
    onSelect: () => review({ cluster, change: { type, group: { name, kind } } }),
  });
  return (
    <ActionMenu
      label={`Actions for ${name}`}
      actions={[
        ...rolloutActions,
        onNodes('Cordon group', 'cordon-group'),
        onNodes('Uncordon group', 'uncordon-group'),
        onNodes('Drain group', 'drain-group'),
        {
          label: 'Move to a new group',
          obstacle: obstacle('create') || obstacle('delete'),
          onSelect: () => void setDialog({ dialog: 'move', group: name }, NEW_HISTORY_ENTRY),
        },
        {
          label: 'Clone group',
          obstacle: obstacle('create'),
          onSelect: () => void setDialog({ dialog: 'add', group: name }, NEW_HISTORY_ENTRY),
        },
        {
          label: 'Delete group',
          obstacle: obstacle('delete'),
          onSelect: () => review({ cluster, change: { type: 'delete-group', group: { name, kind } } }),
        },
      ]}
    />
  );
}
