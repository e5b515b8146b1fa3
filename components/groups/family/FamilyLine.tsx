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

/** On a group's card: what it is to the others, and whether it has drifted from that. */
export function FamilyLine({ group }: { group: GroupRow }): ReactNode {
  const { name, kind, os, inherits, useAsTemplateOnly, drift } = group;
  const cluster = useCluster();
  const review = useReview();
  const obstacle = useWriteObstacle('management')(groupNeed('patch', group, cluster.name));
  const facts = [
    os !== 'Linux' && `Runs ${os}.`,
    useAsTemplateOnly && 'A template only: other groups inherit from it, and it has no nodes.',
    inherits && drift.length === 0 && 'Inherits from default.',
  ].filter(Boolean);
  return (
    <>
      {facts.length > 0 && <Box sx={{ color: 'text.secondary' }}>{facts.join(' ')}</Box>}
      {drift.length > 0 && (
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
      )}
    </>
  );
}
