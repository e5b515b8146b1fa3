import Alert from '@mui/material/Alert';
import AlertTitle from '@mui/material/AlertTitle';
import Button from '@mui/material/Button';
import { partition } from 'es-toolkit';
import type { ReactNode } from 'react';
import { FilesForGit } from '@/components/git/GitSection';
import { CodeBlock } from '@/components/ui/CodeBlock';
import { Disclosure } from '@/components/ui/Disclosure';
import { Status, type Tone } from '@/components/ui/Status';
import type { Change } from '@/lib/api/changes';
import { applyObstacle, describeVerdict, warningsOf, type DryRunText, type Review } from '@/lib/api/review';
import { leadsReview } from '@/lib/foresight/wording';
import { isAlarming } from '@/lib/plan/finding';
import { Folded, Headline, Predictions } from './Predictions';
import { ValueTable } from './ValueTable';

const VERDICT_TONES: Record<DryRunText['verdict'], Tone> = {
  passed: 'good',
  refused: 'error',
  unchecked: 'unknown',
};

/** The worst first, and the detail folded away. */
export function ReviewBody({
  review,
  onOverride,
  git,
  picture,
  opensFiles,
}: {
  review: Review;
  onOverride?: (change: Change) => void;
  /** What a proposal would commit. */
  git?: ReactNode;
  picture?: ReactNode;
  opensFiles?: boolean;
}): ReactNode {
  const { conflicts, override, blockers, fields, dryRun, writeCount, foresight } = review;
  if (override) {
    return (
      <>
        <Alert
          severity="warning"
          action={
            <Button color="inherit" onClick={() => onOverride?.(override)}>
              Keep my values
            </Button>
          }
        >
          <AlertTitle>Someone else has changed this since you opened the form</AlertTitle>
          Nothing was written, and your draft is kept. Go back, or review it again with your values.
        </Alert>
        <ValueTable
          label="Conflicts"
          headings={['When you opened', 'Now', 'Yours']}
          rows={conflicts.map(({ label, opened, theirs, mine }) => [label, opened, theirs, mine])}
        />
      </>
    );
  }

  const warnings = warningsOf(review);
  const [leading, others] = partition(foresight.predictions, leadsReview);
  const isNew = fields.every(({ before }) => !before);
  return (
    <>
      {blockers.map(({ message }, index) => (
        <Alert key={index} severity="error">
          {message}
        </Alert>
      ))}
      <Predictions predictions={leading} />
      {writeCount > 0 ? (
        <Headline {...foresight} />
      ) : (
        blockers.length === 0 && <Alert severity="info">{applyObstacle(review)}</Alert>
      )}
      <Predictions predictions={others.filter(isAlarming)} />
      {warnings.map(({ message }, index) => (
        <Alert key={index} severity="warning">
          {message}
        </Alert>
      ))}
      {fields.length > 0 && (
        <ValueTable
          label="Changed fields"
          headings={isNew ? ['Value'] : ['Before', 'After']}
          rows={fields.map(({ label, before, after }) => (isNew ? [label, after] : [label, before, after]))}
        />
      )}
      {picture}
      <Predictions predictions={others.filter((each) => !isAlarming(each))} />
      {review.notes.map((note, index) => (
        <Status key={index} tone="info">
          <Folded message={note.message} details={note.kind === 'pods-stay/drain' ? note.params.pods : []} />
        </Status>
      ))}
      {git}
      {writeCount > 0 && (
        <>
          <Status tone={VERDICT_TONES[dryRun.verdict]}>{describeVerdict(dryRun)}</Status>
          <div>
            <Disclosure label="YAML diff">
              <CodeBlock label="the diff" text={review.diff} diff />
            </Disclosure>
            <Disclosure label="kubectl commands">
              <CodeBlock label="the commands" text={review.commands} />
            </Disclosure>
            {review.gitFiles && (
              <Disclosure label="Files for Git" demandsAttention={opensFiles}>
                <FilesForGit {...review.gitFiles} />
              </Disclosure>
            )}
          </div>
        </>
      )}
    </>
  );
}
