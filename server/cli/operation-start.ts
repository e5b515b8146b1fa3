/** Reviews an operation on the terminal, and starts it. */
import { limitAsync } from 'es-toolkit';
import {
  hasWarnings,
  REVIEWS_AT_ONCE,
  stepsByCluster,
  type PlanOutline,
  type StepReview,
} from '@/lib/api/operations';
import { severityOf, warningsOf } from '@/lib/api/review';
import { count } from '@/lib/base/text';
import type { OperationRequest, StartRequest } from '@/lib/features/operations/schemas';
import { clusterKey } from '@/lib/kube/cluster-ref';
import { isAlarming, isBlocker, type Severity } from '@/lib/plan/finding';
import { outlineOperation, reviewOperationSteps, startOperation } from '@/server/changes/operations/commands';
import type { Session } from '@/server/fleet/session';
import { single, toggle, type ValuesOf } from './flag';
import { FLAGS, text } from './flags';
import { followOperation } from './operation-progress';
import { published } from './preview-report';
import { printable, reviewText } from './review-text';
import type { Terminal } from './terminal';

export const START_FLAGS = {
  dryRun: toggle('--dry-run', 'only print the steps and their reviews'),
  json: toggle('--json', 'print JSON, and the progress on standard error'),
  yes: toggle('-y, --yes', 'accept the warnings, and give every consent'),
  wait: toggle('--wait', 'run the operation and follow it to its end; exits 1 unless it succeeds'),
  reason: single('--reason <text>', 'for the audit trail', text),
  stateNamespace: FLAGS.stateNamespace,
  approvalTerm: FLAGS.approvalTerm,
  readOnly: FLAGS.readOnly,
  gitRepositories: FLAGS.gitRepositories,
  gitTokens: FLAGS.gitTokens,
};

const MARKS: Partial<Record<Severity, string>> = { blocker: 'Blocked', danger: 'Danger', warning: 'Warning' };

function asText({ title, steps, findings, window }: PlanOutline, reviews: Map<number, StepReview>): string {
  const head = [
    `${title}: ${count(steps.length, 'step')}.`,
    ...(window ? [`Steps start only ${window}.`] : []),
    ...findings.map(({ severity, message }) => `${MARKS[severity] ?? 'Note'}: ${message}`),
  ];
  const parts = steps.map((step) => {
    const heading = `Step ${step.index + 1}, wave ${step.wave + 1}, ${clusterKey(step.cluster)}: ${step.title}`;
    const review = reviews.get(step.index)?.review;
    return review ? reviewText(review, { title: heading, diff: false }) : printable(`${heading}\n`);
  });
  return [printable(`${head.join('\n')}\n`), ...parts].join('\n');
}

function asJson({ steps, findings }: PlanOutline, reviews: Map<number, StepReview>, id?: string): string {
  const report = {
    version: 1,
    id,
    blockers: findings.filter(isBlocker).map(published),
    warnings: findings.filter(isAlarming).map(published),
    steps: steps.map(({ index, cluster, group, wave, machines, change }) => {
      const review = reviews.get(index)?.review;
      return {
        cluster: clusterKey(cluster),
        group,
        machines,
        wave,
        ...(change.type === 'upgrade-group' && { version: change.version, image: change.image }),
        blockers: review?.blockers.map(published) ?? [],
        warnings: review
          ? [...review.foresight.predictions.filter(isAlarming), ...warningsOf(review)].map(published)
          : [],
        consents: review?.consents.map(published) ?? [],
      };
    }),
  };
  return `${JSON.stringify(report, undefined, 2)}\n`;
}

/** Resolves to the exit code. */
export async function reviewAndStart(
  session: Session,
  terminal: Terminal,
  request: OperationRequest,
  flags: ValuesOf<typeof START_FLAGS>,
): Promise<number> {
  const outline = await outlineOperation(session, request);
  const reviewCluster = limitAsync((input: unknown) => reviewOperationSteps(session, input), REVIEWS_AT_ONCE);
  const reviews = (await Promise.all(stepsByCluster(outline).map((each) => reviewCluster(each)))).flat();
  const byIndex = new Map(reviews.map((review) => [review.index, review]));
  const say = (line: string): Promise<void> =>
    (flags.json ? terminal.warn : terminal.print)(printable(`${line}\n`));
  const printJson = async (id?: string): Promise<void> => {
    if (flags.json) await terminal.print(asJson(outline, byIndex, id));
  };
  const refuse = async (why: string): Promise<number> => {
    await printJson();
    await terminal.warn(`${why}\n`);
    return 1;
  };
  if (!flags.json) await terminal.print(asText(outline, byIndex));

  if (
    outline.findings.some(isBlocker) ||
    reviews.some(({ review }) => review && severityOf(review) === 'blocker')
  )
    return refuse('Nothing was started: the operation is refused as it stands.');
  if (flags.dryRun || (outline.steps.length === 0 && request.type !== 'continue'))
    return printJson().then(() => 0);
  if (hasWarnings(outline, reviews) && !flags.yes)
    return refuse('Nothing was started. Add --yes to accept the warnings.');

  const id = await startOperation(session, {
    request,
    ...withEveryConsent(outline, reviews),
    reason: flags.reason,
  });
  await printJson(id);
  await say(`\nThe operation ${id} has ${request.type === 'continue' ? 'been resumed' : 'started'}.`);
  if (flags.wait) return followOperation(session, id, { say, warn: terminal.warn });
  await say(`A console on this computer runs it. Without one, run: nodedeck operation run ${id}`);
  return 0;
}

export function withEveryConsent(
  { id, digest }: PlanOutline,
  reviews: StepReview[],
): Omit<StartRequest, 'request'> {
  return {
    id,
    digest,
    approvals: reviews,
    accepted: reviews.flatMap(({ review }) => review?.consents.map(({ kind }) => kind) ?? []),
    typedName: reviews.map(({ review }) => review?.confirmName).find(Boolean),
  };
}
