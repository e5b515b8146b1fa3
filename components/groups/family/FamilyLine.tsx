import Box from '@mui/material/Box';
import type { ReactNode } from 'react';
import { useWriteObstacle } from '@/components/data/console';
import { useCluster } from '@/components/data/cluster';
import { useReview } from '@/components/review/ReviewProvider';
import { ActionButton } from '@/components/ui/ActionButton';
import { Status } from '@/components/ui/Status';
import { groupNeed } from '@/lib/capi/rights';
import { nameList } from '@/lib/base/text';
import type { GroupRow } from '@/lib/features/groups/group-row';

/** Whether a group has drifted from what it is to the others. */
export function FamilyLine({ group }: { group: GroupRow }): ReactNode {
  const { name, kind, inherits, drift } = group;
  const cluster = useCluster();
  const review = useReview();
  const obstacle = useWriteObstacle('management')(groupNeed('patch', group, cluster.name));
  if (drift.length === 0) return null;
  return (
    <Box sx={{ display: 'flex', alignItems: 'center', gap: 1 }}>
      <Status tone="warning">
        Drifted from {inherits ? 'default' : 'being a template'}: {nameList(drift)}.
      </Status>
      <ActionButton
        obstacle={obstacle}
        onClick={() => review({ cluster, change: { type: 'sync-group', group: { name, kind } } })}
      >
        Sync
      </ActionButton>
    </Box>
  );
}
