import Alert from '@mui/material/Alert';
import AlertTitle from '@mui/material/AlertTitle';
import Button from '@mui/material/Button';
import type { ReactNode } from 'react';
import { CodeBlock } from '@/components/ui/CodeBlock';
import { Disclosure } from '@/components/ui/Disclosure';
import { Status } from '@/components/ui/Status';
import type { Change } from '@/lib/changes/change';
import { applyObstacle, type DryRun, type Review } from '@/lib/changes/review';
import { isAlarming } from '@/lib/foresight/prediction';
import { GITOPS_WARNING } from '@/lib/impact/owners';
import { Headline, Predictions } from './Predictions';
import { ValueTable } from './ValueTable';

function Verdict({ verdict, message }: DryRun): ReactNode {
  if (verdict === 'passed') return <Status tone="good">Dry run passed on the API server.</Status>;
  if (verdict === 'refused') return <Status tone="error">Dry run refused by the API server.</Status>;
  return <Status tone="unknown">Dry run could not be checked. {message}</Status>;
}

/** The worst first, and the detail folded away. */
export function ReviewBody({
  review,
  onOverride,
}: {
  review: Review;
  onOverride: (change: Change) => void;
}): ReactNode {
  const { conflicts, override, blockers, fields, dryRun, writeCount, foresight } = review;
  if (override) {
    return (
      <>
        <Alert
          severity="warning"
          action={
            <Button color="inherit" onClick={() => onOverride(override)}>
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

  const warnings = [
    ...review.warnings.map(({ message }) => message),
    ...dryRun.warnings.map((warning) => `The API server warns: ${warning}`),
  ];
  const isNew = fields.every(({ before }) => !before);
  return (
    <>
      {blockers.map(({ message }, index) => (
        <Alert key={index} severity="error">
          {message}
        </Alert>
      ))}
      {writeCount > 0 ? (
        <Headline {...foresight} />
      ) : (
        blockers.length === 0 && <Alert severity="info">{applyObstacle(review)}</Alert>
      )}
      <Predictions predictions={foresight.predictions.filter(isAlarming)} />
      {warnings.map((message, index) => (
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
      <Predictions predictions={foresight.predictions.filter((each) => !isAlarming(each))} />
      {review.notes.map(({ message }, index) => (
        <Status key={index} tone="info">
          {message}
        </Status>
      ))}
      {foresight.unchecked.map((sentence) => (
        <Status key={sentence} tone="unknown">
          {sentence}
        </Status>
      ))}
      {writeCount > 0 && (
        <>
          <Verdict {...dryRun} />
          <div>
            <Disclosure label="YAML diff">
              <CodeBlock label="the diff" text={review.diff} diff />
            </Disclosure>
            <Disclosure label="kubectl commands">
              <CodeBlock label="the commands" text={review.commands} />
            </Disclosure>
            {review.gitPatch && (
              <Disclosure
                label="Patch for Git"
                demandsAttention={review.warnings.some(({ kind }) => kind === GITOPS_WARNING)}
              >
                <CodeBlock label="the patch" text={review.gitPatch} />
              </Disclosure>
            )}
          </div>
        </>
      )}
    </>
  );
}
