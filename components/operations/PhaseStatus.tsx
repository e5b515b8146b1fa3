import type { ReactNode } from 'react';
import { Status, type Tone } from '@/components/ui/Status';
import type { Phase } from '@/lib/features/operations/schedule';
import type { OperationView } from '@/lib/features/operations/view';

const PHASES: Record<Phase, [Tone, string]> = {
  waiting: ['waiting', 'Waiting'],
  running: ['busy', 'Running'],
  halted: ['error', 'Halted'],
  succeeded: ['good', 'Succeeded'],
  cancelled: ['info', 'Cancelled'],
};

export function PhaseStatus({ phase, distrust, steps }: OperationView): ReactNode {
  if (distrust) return <Status tone="error">Not verified</Status>;
  const [tone, word] = PHASES[phase];
  const awaitsApproval = phase === 'waiting' && steps.some(({ waitsFor }) => waitsFor === 'approval');
  return awaitsApproval ? (
    <Status tone="paused">Waiting for an approval</Status>
  ) : (
    <Status tone={tone}>{word}</Status>
  );
}
