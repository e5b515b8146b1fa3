import Box from '@mui/material/Box';
import type { ReactNode } from 'react';
import { Status, type Tone } from '@/components/ui/Status';
import type { DrainView } from '@/lib/features/nodes/drain-progress';
import type { NodeRowState } from '@/lib/features/nodes/kinds';
import { describeDrain } from '@/lib/features/nodes/wording/drain';
import { describeNodeState } from '@/lib/features/nodes/wording/state';
import type { DrainStatus } from '@/lib/kube/drain-record';
import type { NodeItem } from '@/lib/features/nodes/node-row';

const TONES: Record<NodeRowState, Tone> = {
  ready: 'good',
  'not-ready': 'error',
  'node-missing': 'error',
  provisioning: 'waiting',
  deleting: 'busy',
  unknown: 'unknown',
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
  const { state, maintenance, drain } = row;
  return (
    <Box component="span" sx={{ display: 'inline-flex', flexWrap: 'wrap', columnGap: 1.5 }}>
      <Status tone={TONES[state]}>{describeNodeState(row)}</Status>{' '}
      {maintenance && (
        <span title={`${maintenance.by}: ${maintenance.reason}`}>
          <Status tone={row.cordoned ? 'paused' : 'warning'}>
            {row.cordoned ? 'In maintenance' : 'In maintenance, but uncordoned'}
          </Status>
        </span>
      )}{' '}
      {drain && <DrainState drain={drain} />}
    </Box>
  );
}
