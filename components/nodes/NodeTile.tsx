import Box from '@mui/material/Box';
import NextLink from 'next/link';
import type { ReactNode } from 'react';
import { ShortName } from '@/components/ui/ShortName';
import { formatShare } from '@/lib/features/nodes/wording/load';

interface Props {
  name: string;
  /** Its state in words. The colour only repeats it. */
  state: string;
  color: string;
  /** The shares that its pods request. */
  cpu?: number | null;
  memory?: number | null;
  href?: string;
  target?: '_blank';
}

export const TILE_GRID = {
  display: 'grid',
  gridTemplateColumns: 'repeat(auto-fill, minmax(164px, 1fr))',
  gap: 1,
  alignContent: 'start',
};

const TILE = {
  display: 'grid',
  gridTemplateColumns: 'minmax(0, 1fr)',
  gap: 0.25,
  px: 1,
  py: 0.75,
  border: 1,
  borderLeftWidth: 4,
  borderColor: 'divider',
  borderRadius: 1,
  color: 'text.primary',
  fontSize: '0.75rem',
  textDecoration: 'none',
  '&[href]:hover': { bgcolor: 'action.hover' },
};

const FILL = {
  display: 'grid',
  gridTemplateColumns: '48px 1fr 32px',
  alignItems: 'center',
  gap: 0.5,
  color: 'text.secondary',
};

function Fill({ label, share, color }: { label: string; share: number; color: string }): ReactNode {
  return (
    <Box component="span" sx={FILL}>
      {label}{' '}
      <Box
        component="span"
        sx={{ display: 'flex', height: 6, borderRadius: 1, bgcolor: 'divider', overflow: 'hidden' }}
      >
        <Box
          component="span"
          style={{ width: formatShare(Math.min(share, 1)) }}
          sx={{ bgcolor: share >= 0.9 ? 'warning.main' : color }}
        />
      </Box>
      <span style={{ textAlign: 'right' }}>{formatShare(share)}</span>
    </Box>
  );
}

/** A node at a glance: its state, and how full it is. */
export function NodeTile({ name, state, color, cpu, memory, href, target }: Props): ReactNode {
  const fills = Object.entries({ CPU: cpu, Memory: memory }).flatMap(([label, share]) =>
    typeof share === 'number' ? { label, share } : [],
  );
  const label = [
    name,
    state,
    ...fills.map((fill) => `${fill.label} ${formatShare(fill.share)} requested`),
  ].join(', ');
  const link = href && { component: NextLink, href, target, prefetch: false, 'aria-label': label };
  return (
    <Box {...link} sx={[TILE, { borderLeftColor: color }]}>
      <b>
        <ShortName name={name} />
      </b>{' '}
      <span>{state}</span>{' '}
      {fills.map((fill) => (
        <Fill key={fill.label} {...fill} color={color} />
      ))}
    </Box>
  );
}
