import type { Finding } from '@/lib/changes/plan';
import { applyObstacle, type DryRun, type Review } from '@/lib/changes/review';
import { predictionLines } from '@/lib/foresight/text';

const VERDICTS: Record<DryRun['verdict'], string> = {
  passed: 'Dry run passed on the API server.',
  refused: 'Dry run refused by the API server.',
  unchecked: 'Dry run could not be checked.',
};

function effectLines(review: Review): string[] {
  if (review.writeCount === 0) return review.blockers.length > 0 ? [] : [applyObstacle(review) ?? ''];
  return predictionLines(review.foresight);
}

/** The plan's warnings and the API server's. */
export function warningsOf({ warnings, dryRun }: Review): Finding[] {
  return [
    ...warnings,
    ...dryRun.warnings.map((text) => ({ kind: 'api-server', message: `The API server warns: ${text}` })),
  ];
}

/** Text from a cluster or a file must not steer the terminal. */
export function printable(text: string): string {
  return text.replace(
    /(?![\n\t])\p{Cc}/gu,
    (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
}

/** What the dialog shows, in its order. */
export function reviewText(review: Review, { diff = true } = {}): string {
  const { title, blockers, conflicts, fields, notes, dryRun, writeCount } = review;
  const paragraphs = [
    [title],
    blockers.map(({ message }) => `Blocked: ${message}`),
    conflicts.map(({ label, theirs }) => `Conflict: someone else has set ${label} to ${theirs}.`),
    effectLines(review),
    warningsOf(review).map(({ message }) => `Warning: ${message}`),
    fields.map(({ label, before, after }) =>
      `  ${label}: ${before ? `${before} → ` : ''}${after}`.replaceAll('\n', '\n      '),
    ),
    notes.map(({ message }) => `Note: ${message}`),
    writeCount > 0 ? [`${VERDICTS[dryRun.verdict]} ${dryRun.message ?? ''}`.trim()] : [],
    diff && writeCount > 0 ? [review.diff] : [],
  ];
  const text = paragraphs.filter((lines) => lines.length > 0).map((lines) => lines.join('\n'));
  return printable(`${text.join('\n\n')}\n`);
}
