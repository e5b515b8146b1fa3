import Box from '@mui/material/Box';
import type { ReactNode } from 'react';
import { Status, type Tone } from '@/components/ui/Status';
import { describeDrain, type DrainView } from '@/lib/drain/progress';
import type { DrainStatus } from '@/lib/drain/record';
import type { NodeItem, NodeStatus } from '@/lib/views/node-row';

const TONES: Record<NodeStatus, Tone> = {
  Ready: 'good',
  NotReady: 'error',
  'Node missing': 'error',
  Provisioning: 'waiting',
  Deleting: 'busy',
  Unknown: 'unknown',
};

const DRAIN_TONES: Record<DrainStatus, Tone> = {
  queued: 'waiting',
  draining: 'busy',
  drained: 'good',
  incomplete: 'warning',
  failed: 'error',
  cancelled: 'info',
  interrupted: 'warning',
};

export function DrainState({ drain }: { drain: DrainView }): ReactNode {
  const blocked = drain.status === 'draining' && drain.pods.some(({ budget }) => budget);
  return <Status tone={blocked ? 'warning' : DRAIN_TONES[drain.status]}>{describeDrain(drain)}</Status>;
}

export function NodeState({ row }: { row: NodeItem }): ReactNode {
  const { status, hasNode, cordoned, outdated, maintenance, drain } = row;
  const words = [
    status,
    status === 'Provisioning' && !hasNode && 'no node yet',
    cordoned && 'cordoned',
    outdated && 'outdated',
  ];
  return (
    <Box component="span" sx={{ display: 'inline-flex', flexWrap: 'wrap', columnGap: 1.5 }}>
      <Status tone={TONES[status]}>{words.filter(Boolean).join(', ')}</Status>{' '}
      {maintenance && (
        <span title={`${maintenance.by}: ${maintenance.reason}`}>
          <Status tone="paused">In maintenance</Status>
        </span>
      )}{' '}
      {drain && <DrainState drain={drain} />}
    </Box>
  );
}
