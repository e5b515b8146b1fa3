import { randomBytes } from 'node:crypto';
import { previewRequestSchema, type PreviewRequest } from '@/lib/changes/change';
import { renderCommands, renderDiff, renderGitPatch } from '@/lib/changes/render';
import type { DryRun, PreviewResult, Review } from '@/lib/changes/review';
import type { Session } from '@/server/auth/session';
import { explain } from '@/server/http/failure';
import { assess } from './assess';
import { dryRun } from './dry-run';

const NOT_TRIED: DryRun = {
  verdict: 'unchecked',
  message: 'It was not tried, since nothing can be written.',
  warnings: [],
};

export async function review(session: Session, { cluster, change }: PreviewRequest): Promise<Review> {
  const context = { session, cluster, changeId: randomBytes(6).toString('hex') };
  const { plan, effects, foresight, digest } = await assess(change, context);
  const { writes, accepted, ...findings } = plan;
  const tryable = writes.length > 0 && plan.blockers.length === 0;
  const { result, refusals } = tryable ? await dryRun(writes, context) : { result: NOT_TRIED, refusals: [] };
  return {
    ...findings,
    id: context.changeId,
    digest,
    writeCount: writes.length,
    blockers: [...plan.blockers, ...refusals],
    effects,
    foresight,
    dryRun: result,
    diff: renderDiff(writes),
    commands: renderCommands(writes),
    gitPatch: renderGitPatch(writes),
  };
}

/** What a change would do. Writes nothing. */
export async function previewChange(session: Session, request: unknown): Promise<PreviewResult> {
  try {
    return { status: 'reviewed', review: await review(session, previewRequestSchema.parse(request)) };
  } catch (error) {
    return { status: 'failed', message: explain(error).message };
  }
}
