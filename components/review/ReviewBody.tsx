import Alert from '@mui/material/Alert';
import AlertTitle from '@mui/material/AlertTitle';
import Button from '@mui/material/Button';
import type { ReactNode } from 'react';
import { CodeBlock } from '@/components/ui/CodeBlock';
import { Disclosure } from '@/components/ui/Disclosure';
import { Status } from '@/components/ui/Status';
import type { Change } from '@/lib/changes/change';
import { applyObstacle, type DryRun, type Review } from '@/lib/changes/review';
import { GITOPS_WARNING } from '@/lib/impact/owners';
import { describeEffect, describeGoing, IN_PLACE, losesMachines } from '@/lib/impact/sentences';
import { ValueTable } from './ValueTable';

function Verdict({ verdict, message }: DryRun): ReactNode {
  if (verdict === 'passed') return <Status tone="good">Dry run passed on the API server.</Status>;
  if (verdict === 'refused') return <Status tone="error">Dry run refused by the API server.</Status>;
  return <Status tone="unknown">Dry run could not be checked. {message}</Status>;
}

function Effects({ effects }: Review): ReactNode {
  if (effects.length === 0) return <Alert severity="success">{IN_PLACE}</Alert>;
  return effects.map((effect) => (
    <Alert key={effect.group} severity={losesMachines(effect) ? 'warning' : 'info'}>
      <strong>{(effects.length > 1 ? `${effect.group}: ` : '') + describeEffect(effect)}</strong>
      <div>{describeGoing(effect)}</div>
    </Alert>
  ));
}

/** The worst first, and the detail folded away. */
export function ReviewBody({
  review,
  onOverride,
}: {
  review: Review;
  onOverride: (change: Change) => void;
}): ReactNode {
  const { conflicts, override, blockers, fields, dryRun, writeCount } = review;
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
        <Effects {...review} />
      ) : (
        blockers.length === 0 && <Alert severity="info">{applyObstacle(review)}</Alert>
      )}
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
      {review.notes.map(({ message }, index) => (
        <Status key={index} tone="info">
          {message}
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
            <Disclosure
              label="Patch for Git"
              demandsAttention={review.warnings.some(({ kind }) => kind === GITOPS_WARNING)}
            >
              <CodeBlock label="the patch" text={review.gitPatch} />
            </Disclosure>
          </div>
        </>
      )}
    </>
  );
}
