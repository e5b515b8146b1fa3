import Box from '@mui/material/Box';
import Paper from '@mui/material/Paper';
import ToggleButton from '@mui/material/ToggleButton';
import ToggleButtonGroup from '@mui/material/ToggleButtonGroup';
import Typography from '@mui/material/Typography';
import { ChartsReferenceLine } from '@mui/x-charts/ChartsReferenceLine';
import { LineChart } from '@mui/x-charts/LineChart';
import { parseAsNumberLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { describePoints, pointsOf } from '@/lib/features/timeline/series';
import type { TimelineListing } from '@/lib/features/timeline/view';
import { MOMENT } from './TimelineTable';

const HOUR_MS = 3_600_000;
const RANGES = new Map([
  [1, '1 hour'],
  [24, '1 day'],
  [168, '7 days'],
  [720, '30 days'],
]);
const HOURS = parseAsNumberLiteral([...RANGES.keys()]).withDefault(24);
const MOST_MARKS = 100;
const CLOCK = new Intl.DateTimeFormat('en-GB', { timeStyle: 'short' });
const SECONDS = new Intl.DateTimeFormat('en-GB', { timeStyle: 'medium' });

const colorOf = (name: string): string => `var(--mui-palette-${name})`;
const LINE = { curve: 'stepAfter', showMark: false } as const;

export default function ReadyChart({
  samples,
  gaps,
  changedAt,
  now,
}: TimelineListing & { now: number }): ReactNode {
  const [hours, setHours] = useQueryState('hours', HOURS);
  const from = Math.max(now - hours * HOUR_MS, Date.parse(samples[0]?.at ?? '') || 0);
  const points = pointsOf(samples, gaps, from, Math.max(now, from + 1));
  const changes = changedAt.map(Date.parse).filter((at) => at >= from);
  const ticks = now - from > 24 * HOUR_MS ? MOMENT : now - from > HOUR_MS / 4 ? CLOCK : SECONDS;
  const most = Math.max(...points.flatMap(({ ready, desired }) => [ready ?? 0, desired ?? 0]));
  return (
    <Paper component="figure" variant="outlined" sx={{ m: 0, p: 1.5, pb: 0 }}>
      <Box component="figcaption" sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 1 }}>
        <Typography variant="body2" color="textSecondary" sx={{ flex: '1 1 300px' }}>
          {describePoints(points, changes.length)}
        </Typography>
        <ToggleButtonGroup
          exclusive
          size="small"
          aria-label="Time range"
          value={hours}
          onChange={(_, next: number | null) => next && void setHours(next)}
        >
          {[...RANGES].map(([value, label]) => (
            <ToggleButton key={value} value={value} sx={{ py: 0.25, color: 'text.secondary' }}>
              {label}
            </ToggleButton>
          ))}
        </ToggleButtonGroup>
      </Box>
      <LineChart
        skipAnimation
        height={170}
        title="Ready and requested nodes over time"
        margin={{ top: 4, right: 24, bottom: 4, left: 0 }}
        grid={{ horizontal: true }}
        xAxis={[
          {
            scaleType: 'time',
            data: points.map(({ at }) => new Date(at)),
            domainLimit: 'strict',
            tickNumber: 6,
            tickMinStep: 1_000,
            valueFormatter: (at: Date, { location }) => (location === 'tick' ? ticks : MOMENT).format(at),
          },
        ]}
        yAxis={[{ min: 0, max: Math.ceil(most * 1.1 + 0.01), tickMinStep: 1, width: 40 }]}
        series={[
          {
            ...LINE,
            id: 'ready',
            label: 'Ready',
            area: true,
            color: colorOf('success-main'),
            data: points.map(({ ready }) => ready),
          },
          {
            ...LINE,
            id: 'desired',
            label: 'Requested',
            color: colorOf('text-secondary'),
            data: points.map(({ desired }) => desired),
          },
        ]}
        sx={{
          '& .MuiLineChart-area': { opacity: 0.15 },
          '& .MuiLineChart-line[data-series=desired]': { strokeDasharray: '6 4' },
        }}
      >
        {changes.slice(-MOST_MARKS).map((at) => (
          <ChartsReferenceLine
            key={at}
            x={new Date(at)}
            lineStyle={{ stroke: colorOf('primary-main'), strokeDasharray: '2 3', strokeWidth: 1.5 }}
          />
        ))}
      </LineChart>
    </Paper>
  );
}
