import Box from '@mui/material/Box';
import type { ReactNode } from 'react';
import { useLive } from '@/components/data/api';
import { useWriteObstacle } from '@/components/data/console';
import { useCluster } from '@/components/data/cluster';
import { useReview } from '@/components/review/ReviewProvider';
import { ActionButton } from '@/components/ui/ActionButton';
import { Status } from '@/components/ui/Status';
import { clusterUrl } from '@/lib/api/route-url';
import { count, plural } from '@/lib/base/text';
import { groupNeed } from '@/lib/capi/rights';
import type { RankedGroup } from '@/lib/features/ranking/rank';

function whyNotByHand({ group, desired, autoscaler }: RankedGroup): string | undefined {
  if (!autoscaler) return desired === null ? `The size of ${group} is not known.` : undefined;
  const full = autoscaler.max !== null && desired !== null && desired >= autoscaler.max;
  const next = full ? `It is at its maximum of ${autoscaler.max}: raise that.` : 'It adds a node by itself.';
  return `The autoscaler owns the size of ${group}. ${next}`;
}

export function AddNode({ winner }: { winner: RankedGroup }): ReactNode {
  const { group: name, kind, desired, topology } = winner;
  const cluster = useCluster();
  const review = useReview();
  const writeObstacle = useWriteObstacle('management')(
    groupNeed('patch', { name, kind, topology }, cluster.name),
  );
  const row = useLive(clusterUrl(cluster, 'groups')).data?.items.find(
    (each) => each.name === name && each.kind === kind,
  );
  const coming = row?.segments.pending ?? 0;
  const reason = whyNotByHand(winner);
  const replicas = (desired ?? 0) + 1;
  const add = (): void =>
    review({
      cluster,
      change: {
        type: 'configure-group',
        group: { name, kind },
        from: { replicas: desired },
        to: { replicas },
      },
    });
  return (
    <Box sx={{ display: 'flex', alignItems: 'center', gap: 1.5, color: 'text.secondary' }}>
      <ActionButton variant="outlined" obstacle={reason ?? writeObstacle} onClick={add}>
        Add a node
      </ActionButton>
      {coming > 0 && (
        <Status tone="busy">{`${count(coming, 'new node')} ${plural(coming, 'is on its', 'are on their')} way already.`}</Status>
      )}
      {reason ?? `${coming > 0 ? 'One more would scale' : 'Scales'} ${name} to ${replicas}.`}
    </Box>
  );
}
