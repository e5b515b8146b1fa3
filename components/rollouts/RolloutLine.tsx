import Box from '@mui/material/Box';
import LinearProgress from '@mui/material/LinearProgress';
import type { ReactNode } from 'react';
import { ActionButton } from '@/components/ui/ActionButton';
import type { MenuAction } from '@/components/ui/ActionMenu';
import { count } from '@/lib/base/text';
import type { RolloutProgress, RolloutRow } from '@/lib/features/rollouts/rollout-row';
import type { Rollout } from './useRollout';

function describe({ desired, newReady, newNotReady, old, leaving }: RolloutProgress): string {
  return [
    `${newReady} of ${count(desired, 'new machine')} Ready`,
    newNotReady > 0 && `${newNotReady} not Ready yet`,
    `${old} old left${leaving > 0 ? `, ${leaving} being deleted` : ''}`,
  ]
    .filter(Boolean)
    .join(' · ');
}

/** A paused cluster has its banner, so it is not repeated on every card. */
function describePause({ pauses }: RolloutRow): string | undefined {
  if (pauses.includes('group')) return 'A pause holds its rollout, its scaling and its repairs.';
  return pauses.includes('rollout') ? 'A pause holds its rollout. Scaling goes on.' : undefined;
}

function nextStep({ pauses, obstacles }: RolloutRow, actions: Rollout['actions']): MenuAction {
  if (pauses.length > 0) return actions.resume;
  return obstacles['replace-outdated'] ? actions.pause : actions.replace;
}

/** A group's way from old machines to new, with the action that fits. At rest it shows nothing. */
export function RolloutLine({ rollout: { row, actions } }: { rollout: Rollout }): ReactNode {
  const pause = row && describePause(row);
  if (!row || !(row.progress || pause)) return null;
  const { progress, pauses } = row;
  const { label, obstacle, onSelect } = nextStep(row, actions);
  return (
    <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', columnGap: 1.5 }}>
      {progress && (
        <>
          <LinearProgress
            variant="determinate"
            aria-label="Rollout"
            aria-valuetext={describe(progress)}
            value={Math.min((100 * progress.newReady) / (progress.desired || 1), 100)}
            color={pauses.length > 0 ? 'warning' : 'info'}
            sx={{ width: 120, height: 6, borderRadius: 0.5 }}
          />
          <Box sx={{ fontVariantNumeric: 'tabular-nums' }}>{describe(progress)}</Box>
        </>
      )}
      {pause && <Box sx={{ color: 'text.secondary' }}>{pause}</Box>}
      <ActionButton obstacle={obstacle} onClick={onSelect}>
        {label}
      </ActionButton>
    </Box>
  );
}
