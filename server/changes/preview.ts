import { randomBytes } from 'node:crypto';
import { noop } from 'es-toolkit';
import { previewRequestSchema, type Change, type PreviewRequest } from '@/lib/api/changes';
import type { DryRun, PreviewResult, Review, ReviewData } from '@/lib/api/review';
import { describeReview } from '@/lib/api/review-wording';
import { restsOnAssumptions } from '@/lib/foresight/assumptions';
import { nameToType } from '@/lib/plan/consent';
import { placedWrites } from '@/lib/features/git/writes';
import { gitFilesOf } from '@/lib/plan/declarative';
import { isBlocked } from '@/lib/plan/plan';
import { renderCommands, renderDiff } from '@/lib/plan/render';
import { AFTER_EARLIER_STEPS } from '@/lib/plan/wording';
import type { Write } from '@/lib/plan/write';
import { explain } from '@/server/fleet/failure';
import type { Session } from '@/server/fleet/session';
import { assess, type Assessment } from './assess';
import { dryRun } from './dry-run';
import type { PlanContext } from './planner';

export const newChangeId = (): string => randomBytes(6).toString('hex');

function tryWrites(writes: Write[], context: PlanContext): Promise<DryRun> {
  const { assumed } = context.session;
  return assumed && writes.some((write) => restsOnAssumptions(write, assumed))
    ? Promise.resolve({ verdict: 'unchecked', failure: AFTER_EARLIER_STEPS, findings: [] })
    : dryRun(writes, context);
}

/** A dry run takes the right to write. Its lack is no fault of a change that goes through Git. */
function forgivingRights(tried: DryRun): DryRun {
  const denial = tried.findings.find((finding) => finding.kind === 'refused/missing-right');
  if (!denial) return tried;
  return {
    verdict: 'unchecked',
    failure: denial.params.message,
    findings: tried.findings.filter((finding) => finding !== denial),
  };
}

/** The review, and the assessment that it was made from. */
export async function reviewIn(
  context: PlanContext,
  change: Change,
): Promise<{ data: ReviewData; assessment: Assessment }> {
  const { cluster } = context;
  let tried: Promise<DryRun> = Promise.resolve({ verdict: 'not-tried', findings: [] });
  const assessment = await assess(change, context, {
    onPlanned(planned) {
      if (planned.writes.length > 0 && !isBlocked(planned)) tried = tryWrites(planned.writes, context);
      // It is awaited only below, and may fail sooner.
      tried.catch(noop);
    },
  });
  const { plan, summary, alternatives, effects, foresight, digest } = assessment;
  const { writes, findings, consents, conflicts } = plan;
  const data = {
    id: context.changeId,
    digest,
    ...summary,
    ...alternatives,
    findings,
    consents,
    conflicts,
    confirmName: nameToType(consents, cluster),
    effects,
    foresight,
    dryRun: context.goesToGit ? forgivingRights(await tried) : await tried,
    writeCount: writes.length,
    diff: renderDiff(writes),
    commands: renderCommands(writes),
    gitFiles: gitFilesOf(writes),
    isInGit: placedWrites(writes, assessment.snapshot).length > 0,
  };
  return { data, assessment };
}

export async function reviewData(session: Session, { cluster, change }: PreviewRequest): Promise<ReviewData> {
  return (await reviewIn({ session, cluster, changeId: newChangeId() }, change)).data;
}

export async function review(session: Session, request: PreviewRequest): Promise<Review> {
  return describeReview(await reviewData(session, request));
}

/** What a change would do. Writes nothing. */
export async function previewChange(session: Session, request: unknown): Promise<PreviewResult> {
  try {
    return { status: 'reviewed', review: await review(session, previewRequestSchema.parse(request)) };
  } catch (error) {
    return { status: 'failed', message: explain(error).message };
  }
}
