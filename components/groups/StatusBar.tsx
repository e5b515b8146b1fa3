import Box from '@mui/material/Box';
import ButtonBase from '@mui/material/ButtonBase';
import Tooltip from '@mui/material/Tooltip';
import type { ReactNode } from 'react';
import { SEGMENTS, type Segment } from '@/lib/capi/segment';

export const SEGMENT_COLORS: Record<Segment, string> = {
  ready: 'success.main',
  updating: 'info.main',
  pending: 'warning.light',
  failed: 'error.main',
  unknown: 'text.disabled',
};

interface Props {
  segments: Record<Segment, number>;
  selected?: Segment;
  onSelect: (segment: Segment | undefined) => void;
}

/** A group's nodes by state, in a fixed order. A click on a segment filters the group's list. */
export function StatusBar({ segments, selected, onSelect }: Props): ReactNode {
  const present = SEGMENTS.filter((segment) => segments[segment] > 0);
  return (
    <Box
      role="group"
      aria-label="Status bar"
      sx={{ display: 'flex', alignItems: 'center', gap: '2px', flex: 1, maxWidth: 160, height: 24 }}
    >
      {present.length === 0 && <Box sx={{ flex: 1, height: 8, borderRadius: 0.5, bgcolor: 'divider' }} />}
      {present.map((segment) => (
        <Tooltip key={segment} title={`${segments[segment]} ${segment}`} disableInteractive>
          <ButtonBase
            aria-pressed={selected === segment}
            onClick={() => onSelect(selected === segment ? undefined : segment)}
            style={{ flex: segments[segment] }}
            sx={{ minWidth: 6, height: 24 }}
          >
            <Box
              sx={{
                flex: 1,
                height: selected === segment ? 14 : 8,
                borderRadius: 0.5,
                bgcolor: SEGMENT_COLORS[segment],
              }}
            />
          </ButtonBase>
        </Tooltip>
      ))}
    </Box>
  );
}
