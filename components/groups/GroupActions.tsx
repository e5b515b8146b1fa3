import History from '@mui/icons-material/History';
import SettingsOutlined from '@mui/icons-material/SettingsOutlined';
import UnfoldMore from '@mui/icons-material/UnfoldMore';
import Upgrade from '@mui/icons-material/Upgrade';
import Box from '@mui/material/Box';
import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useCluster } from '@/components/data/cluster';
import { useWriteObstacle } from '@/components/data/console';
import { NEW_HISTORY_ENTRY } from '@/components/data/dialog-params';
import type { Rollout } from '@/components/rollouts/useRollout';
import { ActionButton } from '@/components/ui/ActionButton';
import { groupNeed } from '@/lib/capi/rights';
import type { GroupRow } from '@/lib/features/groups/group-row';
import { GROUP_DIALOG_PARAMS, groupDialogs } from './dialog-params';
import { GroupMenu } from './GroupMenu';

const PARAMS = { ...GROUP_DIALOG_PARAMS, start: parseAsString };
const ICON_ONLY = { minWidth: 26, p: 0.25 };

/** In a row there is room only for the icons. */
export function GroupActions({
  group,
  rollout,
  compact,
}: {
  group: GroupRow;
  rollout: Rollout;
  compact?: boolean;
}): ReactNode {
  const [, setParams] = useQueryStates(PARAMS);
  const write = useWriteObstacle('management')(groupNeed('patch', group, useCluster().name));
  const isPool = group.role === 'pool' && 'Nodedeck cannot do this for a MachinePool.';
  const dialogs = groupDialogs(group);
  const actions = [
    { label: 'Scale', Icon: UnfoldMore, params: dialogs.Scale, obstacle: write },
    { label: 'Upgrade', Icon: Upgrade, params: { start: 'upgrade' }, obstacle: write ?? isPool },
    { label: 'Roll back', Icon: History, params: dialogs['Roll back'], obstacle: write ?? isPool },
    { label: 'Group Configuration', Icon: SettingsOutlined, params: dialogs.Configure },
  ];
  return (
    <Box
      sx={{
        display: 'flex',
        flexWrap: compact ? 'nowrap' : 'wrap',
        alignItems: 'center',
        justifyContent: 'end',
        gap: compact ? 0 : 1,
      }}
    >
      {actions.map(({ label, Icon, params, obstacle }) => {
        const icon = <Icon fontSize="small" />;
        const looks = compact
          ? { 'aria-label': label, hint: label, sx: ICON_ONLY, children: icon }
          : { variant: 'outlined' as const, startIcon: icon, children: label };
        return (
          <ActionButton
            key={label}
            obstacle={obstacle}
            onClick={() => void setParams(params, NEW_HISTORY_ENTRY)}
            {...looks}
          />
        );
      })}
      <GroupMenu group={group} rolloutActions={Object.values(rollout.actions)} />
    </Box>
  );
}
