import Box from '@mui/material/Box';
import LinearProgress from '@mui/material/LinearProgress';
import Link from '@mui/material/Link';
import Paper from '@mui/material/Paper';
import type { ReactNode } from 'react';
import { useClockText } from '@/components/data/clock';
import { PageLink } from '@/components/ui/PageLink';
import { SecondaryText } from '@/components/ui/SecondaryText';
import { Section } from '@/components/ui/Section';
import { Status, type Tone } from '@/components/ui/Status';
import { pageUrl } from '@/lib/api/urls';
import { groupBy } from '@/lib/base/collections';
import type { OperationView, StepView } from '@/lib/features/operations/view';
import { describeStanding } from '@/lib/features/operations/wording/progress';
import { parseClusterKey } from '@/lib/kube/cluster-ref';
import { formatAge } from '@/lib/kube/duration';

const TONES: Record<StepView['phase'], Tone> = {
  pending: 'waiting',
  applying: 'busy',
  proposed: 'paused',
  running: 'busy',
  checking: 'busy',
  soaking: 'busy',
  done: 'good',
  skipped: 'info',
  cancelled: 'info',
};
const COLORS: Partial<Record<Tone, 'error' | 'success' | 'warning'>> = {
  error: 'error',
  good: 'success',
  paused: 'warning',
};

function toneOf({ phase, halt, waitsFor, endedAt }: StepView): Tone {
  if (halt && !endedAt) return 'error';
  return waitsFor === 'approval' ? 'paused' : TONES[phase];
}

function Times({ startedAt, endedAt, soakEndsAt, needsApproval, waitsFor }: StepView): ReactNode {
  const text = useClockText((now) => {
    if (!startedAt) return needsApproval && !waitsFor && !endedAt ? 'Needs an approval' : '';
    if (soakEndsAt) return `${formatAge(Date.parse(soakEndsAt) - now)} left`;
    const began = new Date(startedAt).toLocaleTimeString([], { timeStyle: 'short' });
    return `${began}, ${endedAt ? 'took' : 'for'} ${formatAge((endedAt ? Date.parse(endedAt) : now) - Date.parse(startedAt))}`;
  });
  return <SecondaryText>{text || '\u00a0'}</SecondaryText>;
}

function StepTile({ step }: { step: StepView }): ReactNode {
  const { title, phase, done, machines } = step;
  const tone = toneOf(step);
  const share = phase === 'done' ? 1 : done / (machines || 1);
  return (
    <Box
      component="li"
      aria-label={title}
      sx={{
        display: 'grid',
        alignContent: 'space-between',
        gap: 0.5,
        p: 1,
        border: 1,
        borderRadius: 1,
        borderColor: tone === 'error' ? 'error.main' : tone === 'busy' ? 'info.main' : 'divider',
        typography: 'body2',
      }}
    >
      <Box sx={{ fontWeight: 600, overflowWrap: 'anywhere' }}>{title}</Box>
      <Box sx={{ display: 'grid', gap: 0.5 }}>
        <LinearProgress
          aria-hidden
          variant="determinate"
          value={share * 100}
          color={COLORS[tone] ?? 'info'}
          sx={{ borderRadius: 1, bgcolor: 'divider' }}
        />
        <Status tone={tone}>{describeStanding(step)}</Status>
        {step.pullRequest && (
          <Link href={step.pullRequest} target="_blank" rel="noreferrer">
            Pull request
          </Link>
        )}
        <Times {...step} />
      </Box>
    </Box>
  );
}

export function waveTitle(wave: number, hasCanaries: boolean): string {
  return hasCanaries && wave === 0 ? 'Wave 1: canaries' : `Wave ${wave + 1}`;
}

/** A row for each cluster, whose steps run from left to right. The clusters of a wave run side by side. */
export function Waves({ steps, hasCanaries }: OperationView): ReactNode {
  const waves = groupBy(
    steps,
    ({ wave }) => wave,
    ({ cluster }) => cluster,
  );
  return [...waves].map(([wave, lanes]) => (
    <Section key={wave} title={waves.size > 1 ? waveTitle(wave, hasCanaries) : 'Steps'}>
      <Paper
        variant="outlined"
        sx={{ display: 'grid', gridTemplateColumns: { md: '180px 1fr' }, gap: 1, p: 1 }}
      >
        {[...lanes].map(([cluster, own]) => (
          <Box key={cluster} sx={{ display: 'contents' }}>
            <PageLink
              href={pageUrl.home(parseClusterKey(cluster))}
              sx={{ p: 1, fontWeight: 600, overflowWrap: 'anywhere' }}
            >
              {cluster}
            </PageLink>
            <Box
              component="ol"
              aria-label={cluster}
              sx={{
                display: 'grid',
                gridTemplateColumns: 'repeat(auto-fill, minmax(200px, 1fr))',
                gap: 1,
                m: 0,
                p: 0,
              }}
            >
              {own.map((step) => (
                <StepTile key={step.index} step={step} />
              ))}
            </Box>
          </Box>
        ))}
      </Paper>
    </Section>
  ));
}
