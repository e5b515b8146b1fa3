/** The groups as aligned rows. Each is a region of its own, so the columns are a grid and not a table. */
import ChevronRight from '@mui/icons-material/ChevronRight';
import Box from '@mui/material/Box';
import IconButton from '@mui/material/IconButton';
import Skeleton from '@mui/material/Skeleton';
import Typography from '@mui/material/Typography';
import visuallyHidden from '@mui/utils/visuallyHidden';
import { union, without } from 'es-toolkit';
import { parseAsArrayOf, parseAsString, useQueryState } from 'nuqs';
import { lazy, Suspense, useState, type ReactNode } from 'react';
import { useCluster } from '@/components/data/cluster';
import { useGroupCapacity } from '@/components/nodes/GroupCapacity';
import { useRollout } from '@/components/rollouts/useRollout';
import { PageLink } from '@/components/ui/PageLink';
import { ShortName } from '@/components/ui/ShortName';
import { pageUrl } from '@/lib/api/urls';
import type { Segment } from '@/lib/capi/segment';
import type { GroupRow } from '@/lib/features/groups/group-row';
import { shareOf, type Load } from '@/lib/features/nodes/load';
import { describeLoad, formatShare, MEASURE_LABELS } from '@/lib/features/nodes/wording/load';
import { GroupActions } from './GroupActions';
import { GroupFacts, GroupMarks, ReadyCount } from './GroupFacts';
import { GroupLines } from './GroupLines';
import { GroupStatus } from './GroupStatus';
import { StatusBar } from './StatusBar';

const GroupNodes = lazy(() => import('./GroupNodes'));

const OPEN_GROUPS = parseAsArrayOf(parseAsString).withDefault([]);

const COLUMNS = {
  display: { xs: 'flex', md: 'grid' },
  flexWrap: 'wrap',
  gridTemplateColumns: {
    md: 'minmax(0, 1.3fr) 92px minmax(0, 1fr) 58px minmax(0, 1fr) 40px 54px 134px',
    lg: 'minmax(0, 2.2fr) minmax(120px, 0.9fr) minmax(112px, 0.9fr) 56px minmax(110px, 1fr) minmax(0, 1.4fr) minmax(54px, 0.5fr) 36px 56px 134px',
  },
  alignItems: 'center',
  columnGap: { xs: 1.5, md: 1, xl: 2 },
  position: 'relative',
  minHeight: 36,
  px: 0.5,
  typography: 'body2',
  fontVariantNumeric: 'tabular-nums',
};
const ONLY_WIDE = { display: { xs: 'none', lg: 'block' } };
const CLIPPED = { overflow: 'hidden', textOverflow: 'ellipsis', whiteSpace: 'nowrap' };
const LINES = {
  display: 'grid',
  gap: 0.25,
  pl: 4,
  pr: 1,
  pb: 0.75,
  typography: 'body2',
  '&:empty': { display: 'none' },
};

/** Each cell names itself to a screen reader, so this is for the eye alone. */
export function GroupHeadings(): ReactNode {
  return (
    <Box
      aria-hidden
      sx={{
        ...COLUMNS,
        display: { xs: 'none', md: 'grid' },
        position: 'sticky',
        top: 'var(--sticky-top)',
        zIndex: 3,
        fontWeight: 600,
        lineHeight: 1.15,
        color: 'text.secondary',
        bgcolor: 'background.paper',
      }}
    >
      <Box sx={{ pl: 3.5 }}>Group</Box>
      <div>Nodes</div>
      <div>Status</div>
      <div>Version</div>
      <div>Machine</div>
      <Box sx={ONLY_WIDE}>Image</Box>
      <Box sx={ONLY_WIDE}>Zones</Box>
      <Box sx={{ gridColumn: 'span 2', display: 'grid', gridTemplateColumns: 'subgrid', textAlign: 'right' }}>
        <Box sx={{ gridColumn: 'span 2', fontWeight: 400, fontSize: '0.7rem' }}>Pod requests</Box>
        <div>CPU</div>
        <div>Memory</div>
      </Box>
    </Box>
  );
}

const Name = ({ children }: { children: ReactNode }): ReactNode => (
  <span style={visuallyHidden}> {children} </span>
);

function Requests({ load, measure }: { load: Load | undefined; measure: 'cpu' | 'memory' }): ReactNode {
  const share = shareOf(load ?? null, measure);
  return (
    <Box
      title={load && describeLoad(load, measure)}
      sx={{ textAlign: 'right', ...((share ?? 0) >= 0.9 && { color: 'warning.main', fontWeight: 600 }) }}
    >
      <Name>Requested {MEASURE_LABELS[measure]}</Name>
      {share === undefined ? '–' : formatShare(share)}
    </Box>
  );
}

function Zones({ zones }: { zones: string[] }): ReactNode {
  if (zones.length > 1) return <span title={zones.join(', ')}>{zones.length} zones</span>;
  return <ShortName name={zones[0] ?? '–'} />;
}

/** `shared` has a line for each notice that stands above the rows. */
export function GroupRowView({ group, shared }: { group: GroupRow; shared: string }): ReactNode {
  const { name, version, size, image, zones, notices } = group;
  const [opened, setOpened] = useQueryState('open', OPEN_GROUPS);
  const [segment, setSegment] = useState<Segment>();
  const rollout = useRollout(group);
  const load = useGroupCapacity(group);
  const open = opened.includes(name);
  const setOpen = (on: boolean): void =>
    void setOpened((names) => (on ? union(names, [name]) : without(names, name)));
  const select = (next: Segment | undefined): void => {
    setSegment(next);
    setOpen(true);
  };

  return (
    <Box component="section" aria-label={name} sx={{ borderTop: 1, borderColor: 'divider' }}>
      <Box sx={[COLUMNS, { '&:hover': { bgcolor: 'action.hover' } }]}>
        <Box sx={{ display: 'flex', alignItems: 'center', gap: 0.5, minWidth: 0 }}>
          <IconButton aria-label={name} aria-expanded={open} onClick={() => setOpen(!open)} sx={{ p: 0.375 }}>
            <ChevronRight fontSize="small" sx={{ rotate: open ? '90deg' : undefined }} />
          </IconButton>
          <Typography variant="h3" sx={{ minWidth: 0, fontSize: 'inherit' }}>
            <PageLink href={pageUrl.group(useCluster(), name)} aria-label={name}>
              <ShortName name={name} />
            </PageLink>
          </Typography>
          <GroupMarks group={group} />
        </Box>
        <Box
          sx={{
            display: 'flex',
            alignItems: 'center',
            gap: 1,
            pr: 1,
            '& > :first-of-type': { minWidth: 72 },
          }}
        >
          <ReadyCount group={group} />
          <StatusBar segments={group.segments} selected={open ? segment : undefined} onSelect={select} />
        </Box>
        <div>
          <GroupStatus group={group} />
        </div>
        <Box sx={CLIPPED} title={version ?? undefined}>
          {version ?? '–'}
        </Box>
        <Box sx={CLIPPED} title={size ?? undefined}>
          {size ?? '–'}
        </Box>
        <Box sx={ONLY_WIDE}>
          <Name>Image</Name>
          <ShortName name={image ?? '–'} />
        </Box>
        <Box sx={ONLY_WIDE}>
          <Zones zones={zones} />
        </Box>
        <Requests load={load} measure="cpu" />
        <Requests load={load} measure="memory" />
        <GroupActions compact group={group} rollout={rollout} />
      </Box>
      <Box sx={LINES}>
        {open && <GroupFacts group={group} rollout={rollout} />}
        <GroupLines
          group={group}
          rollout={rollout}
          notices={notices.filter(({ message }) => !shared.includes(message))}
        />
      </Box>
      {open && (
        <Suspense fallback={<Skeleton variant="rectangular" height={144} />}>
          <GroupNodes
            key={segment}
            group={name}
            segment={segment}
            onClearSegment={() => setSegment(undefined)}
          />
        </Suspense>
      )}
    </Box>
  );
}
