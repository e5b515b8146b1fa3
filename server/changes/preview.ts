import { randomBytes } from 'node:crypto';
import { noop } from 'es-toolkit';
import { previewRequestSchema, type PreviewRequest } from '@/lib/api/changes';
import type { DryRun, PreviewResult, Review, ReviewData } from '@/lib/api/review';
import { describeReview } from '@/lib/api/review-wording';
import { nameToType } from '@/lib/plan/consent';
import { isBlocked } from '@/lib/plan/plan';
import { renderCommands, renderDiff, renderGitPatch } from '@/lib/plan/render';
import { explain } from '@/server/fleet/failure';
import type { Session } from '@/server/fleet/session';
import { assess } from './assess';
import { dryRun } from './dry-run';

export async function reviewData(session: Session, { cluster, change }: PreviewRequest): Promise<ReviewData> {
  const context = { session, cluster, changeId: randomBytes(6).toString('hex') };
  let tried: Promise<DryRun> = Promise.resolve({ verdict: 'not-tried', findings: [] });
  const { plan, summary, alternatives, effects, foresight, digest } = await assess(change, context, {
    onPlanned(planned) {
      if (planned.writes.length > 0 && !isBlocked(planned)) tried = dryRun(planned.writes, context);
      // It is awaited only below, and may fail sooner.
      tried.catch(noop);
    },
  });
  const { writes, findings, consents, conflicts } = plan;
  return {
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
    dryRun: await tried,
    writeCount: writes.length,
    diff: renderDiff(writes),
    commands: renderCommands(writes),
    gitPatch: renderGitPatch(writes),
  };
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
