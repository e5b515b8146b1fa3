import { applyObstacle, describeVerdict, warningsOf, type Review } from '@/lib/api/review';
import { predictionLines } from '@/lib/foresight/wording';
import type { FormPlace } from '@/lib/plan/finding';

function effectLines(review: Review): string[] {
  if (review.writeCount === 0) return review.blockers.length > 0 ? [] : [applyObstacle(review) ?? ''];
  return predictionLines(review.foresight);
}

/** Text from a cluster or a file must not steer the terminal. */
export function printable(text: string): string {
  return text.replace(
    /(?![\n\t])\p{Cc}/gu,
    (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
}

interface TextOptions {
  title?: string;
  diff?: boolean;
  /** Notes of the command's own, after those of the review. */
  notes?: string[];
  /** Says where in the input a blocker or a warning arose. */
  prefixOf?: (finding: FormPlace) => string;
}

/** What the dialog shows, in its order. */
export function reviewText(review: Review, options: TextOptions = {}): string {
  const { title = review.title, diff = true, prefixOf = () => '' } = options;
  const { blockers, conflicts, fields, notes, dryRun, writeCount } = review;
  const paragraphs = [
    [title],
    blockers.map((finding) => `Blocked: ${prefixOf(finding)}${finding.message}`),
    conflicts.map(({ label, theirs }) => `Conflict: someone else has set ${label} to ${theirs}.`),
    effectLines(review),
    warningsOf(review).map((finding) => `Warning: ${prefixOf(finding)}${finding.message}`),
    fields.map(({ label, before, after }) =>
      `  ${label}: ${before ? `${before} → ` : ''}${after}`.replaceAll('\n', '\n      '),
    ),
    [...notes.map(({ message }) => message), ...(options.notes ?? [])].map((text) => `Note: ${text}`),
    writeCount > 0 ? [describeVerdict(dryRun)] : [],
    diff && writeCount > 0 ? [review.diff] : [],
  ];
  const text = paragraphs.filter((lines) => lines.length > 0).map((lines) => lines.join('\n'));
  return printable(`${text.join('\n\n')}\n`);
}
