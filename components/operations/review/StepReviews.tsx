import ExpandMore from '@mui/icons-material/ExpandMore';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import ButtonBase from '@mui/material/ButtonBase';
import Paper from '@mui/material/Paper';
import { sortBy } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import { FileDiffs } from '@/components/git/GitSection';
import { waveTitle } from '@/components/operations/Waves';
import { ReviewBody } from '@/components/review/ReviewBody';
import { SecondaryText } from '@/components/ui/SecondaryText';
import { Status, type Tone } from '@/components/ui/Status';
import { type PlanOutline, type StepOutline, type StepReview } from '@/lib/api/operations';
import { severityOf, warningsOf, type Review } from '@/lib/api/review';
import { clusterKey } from '@/lib/kube/cluster-ref';
import { isAlarming, SEVERITIES, type Severity } from '@/lib/plan/finding';

const PORTION = 30;
const TONES: Record<Severity, Tone> = {
  blocker: 'error',
  danger: 'error',
  warning: 'warning',
  info: 'info',
  good: 'good',
};

/** What is worth reading before the step is opened. */
function Essentials({ review }: { review: Review }): ReactNode {
  const { blockers, foresight, notes, writeCount } = review;
  const informs = ({ kind }: { kind: string }): boolean =>
    kind.startsWith('removed-apis') || kind === 'control-plane-healthy';
  const lines = [
    ...blockers,
    ...foresight.predictions.filter(isAlarming),
    ...warningsOf(review),
    ...foresight.predictions.filter(({ kind }) => kind === 'moves'),
    ...notes.filter(informs),
  ];
  return (
    <>
      {blockers.length === 0 &&
        (writeCount > 0 ? foresight.headline : 'It has nothing to write, and only waits for the group.')}
      {lines.map(({ severity, message }) => (
        <Status key={message} tone={TONES[severity]}>
          {message}
        </Status>
      ))}
    </>
  );
}

function StepRow({
  step,
  place,
  answer,
}: {
  step: StepOutline;
  place: string;
  answer?: StepReview;
}): ReactNode {
  const [open, setOpen] = useState(false);
  const review = answer?.review;
  return (
    <Paper
      component="li"
      variant="outlined"
      aria-label={`${step.title} in ${clusterKey(step.cluster)}`}
      sx={{ display: 'grid', p: 1 }}
    >
      <ButtonBase
        aria-expanded={open}
        disabled={!review}
        onClick={() => setOpen(!open)}
        sx={{ font: 'inherit', textAlign: 'left', gap: 1, borderRadius: 1 }}
      >
        <Box component="span" sx={{ flex: 1, fontWeight: 600 }}>
          {step.title}
        </Box>
        <SecondaryText>{place}</SecondaryText>
        <ExpandMore
          fontSize="small"
          sx={{ rotate: open ? '180deg' : undefined, visibility: review ? undefined : 'hidden' }}
        />
      </ButtonBase>
      <Box
        sx={{
          display: 'grid',
          gridTemplateColumns: 'minmax(0, 1fr)',
          gap: open ? 1.5 : 0.25,
          mt: 0.5,
          typography: 'body2',
        }}
      >
        {review && (open ? <ReviewBody review={review} /> : <Essentials review={review} />)}
        {open && answer?.git?.status === 'ready' && <FileDiffs {...answer.git} />}
        {!review && (
          <SecondaryText>
            {answer ? 'The review of the first batch covers all nodes of the group.' : 'Not reviewed yet.'}
          </SecondaryText>
        )}
      </Box>
    </Paper>
  );
}

/** The worst first, and otherwise in the order in which they run. */
export function StepReviews({ plan, reviews }: { plan: PlanOutline; reviews: StepReview[] }): ReactNode {
  const [shown, setShown] = useState(PORTION);
  const answers = new Map(reviews.map((review) => [review.index, review]));
  const rankOf = ({ index }: StepOutline): number => {
    const review = answers.get(index)?.review;
    return Math.min(SEVERITIES.indexOf(review ? severityOf(review) : 'info'), SEVERITIES.indexOf('info'));
  };
  const hasWaves = plan.steps.some(({ wave }) => wave > 0);
  const placeOf = ({ index, wave, cluster, isGated, viaGit }: StepOutline): string =>
    [
      clusterKey(cluster),
      hasWaves && waveTitle(wave, plan.hasCanaries),
      `Step ${index + 1}`,
      viaGit && 'Opens a pull request',
      isGated && 'Waits for an approval',
    ]
      .filter(Boolean)
      .join(' · ');
  return (
    <>
      <Box
        component="ul"
        aria-label="Steps"
        sx={{ display: 'grid', gridTemplateColumns: 'minmax(0, 1fr)', gap: 1, m: 0, p: 0 }}
      >
        {sortBy(plan.steps, [rankOf])
          .slice(0, shown)
          .map((step) => (
            <StepRow key={step.index} step={step} place={placeOf(step)} answer={answers.get(step.index)} />
          ))}
      </Box>
      {plan.steps.length > shown && (
        <Button onClick={() => setShown(shown + PORTION)}>
          Show more of the other {plan.steps.length - shown} steps
        </Button>
      )}
    </>
  );
}
