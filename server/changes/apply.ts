import { setTimeout as sleep } from 'node:timers/promises';
import { applyRequestSchema, type ApplyRequest } from '@/lib/changes/change';
import { subjectOf, type Write } from '@/lib/changes/plan';
import type { ApplyResult } from '@/lib/changes/review';
import { RequestError } from '@/lib/listing';
import { cleanInput, nameList } from '@/lib/text';
import { READ_ONLY } from '@/lib/views/console';
import type { Session } from '@/server/auth/session';
import { explain } from '@/server/http/failure';
import { isKubeError } from '@/server/kube/error';
import { assess } from './assess';
import { audit, type Attempt } from './audit';
import { isCoveredBy } from './digest';
import { recordRevisions } from './history';
import { Journal } from './journal';
import { review } from './preview';

/** Controllers update a busy object's status many times a second, and each update costs one plan. */
const MAX_PLANS = 20;
const JITTER_MS = 50;

/** An independent write holds up no other: when it fails it is noted, and when it is outdated it waits its turn. */
async function writeAll(journal: Journal, writes: Write[]): Promise<'tried' | 'outdated'> {
  let outcome: 'tried' | 'outdated' = 'tried';
  for (const write of writes.filter((each) => !journal.hasFailed(each))) {
    try {
      await journal.write(write);
    } catch (error) {
      if (isKubeError(error, 409) && error.details.reason !== 'AlreadyExists') {
        if (!write.independent) return 'outdated';
        outcome = 'outdated';
      } else if (write.independent && isKubeError(error)) journal.failures.set(write, error.message);
      else throw error;
    }
  }
  return outcome;
}

function partlyApplied(journal: Journal, writes: Write[], warnings: string[]): ApplyResult {
  const failed = [...journal.failures.keys()].map(subjectOf);
  const names = nameList(failed.map(({ kind, metadata }) => `${kind} ${metadata.name}`));
  return {
    status: 'failed',
    message: `${names} could not be updated. Apply again to finish: what is done is not repeated.`,
    standing: [...journal.standing(writes), ...warnings],
  };
}

/** Fills in `attempt` as it goes. */
async function carryOut(session: Session, request: ApplyRequest, attempt: Attempt): Promise<ApplyResult> {
  const context = { session, cluster: request.cluster, changeId: request.id, reviewed: request.digest };
  const journal = new Journal(context);
  let writes: Write[] = [];
  try {
    for (let plans = 1; plans <= MAX_PLANS; plans++) {
      const { plan, digest, snapshot, onApplied, remainder } = await assess(request.change, context);
      attempt.plan = plan;
      const agreed = plan.writes.length === 0 || remainder || isCoveredBy(digest, request.digest);
      if (!agreed || plan.blockers.length > 0 || plan.conflicts.length > 0) {
        const standing = await journal.undo(writes);
        if (standing.length === 0) return { status: 'reviewed', review: await review(session, request) };
        return { status: 'failed', message: 'The cluster changed while this was being applied.', standing };
      }
      if (plan.confirmName && cleanInput(request.typedName ?? '') !== plan.confirmName) {
        throw new RequestError(`Type ${plan.confirmName} to confirm.`);
      }
      if (plan.tick && !request.ticked) throw new RequestError(`Tick "${plan.tick}" to confirm.`);
      writes = plan.writes;
      if ((await writeAll(journal, writes)) === 'tried') {
        const whole = journal.failures.size === 0;
        attempt.outcome = whole ? 'applied' : 'failed';
        if (whole) onApplied?.();
        const landed = writes.filter((write) => journal.isDone(write));
        const unrecorded = snapshot ? await recordRevisions(context, snapshot, landed) : [];
        const warnings = [...journal.warnings, ...unrecorded];
        if (!whole) return partlyApplied(journal, writes, warnings);
        return { status: 'applied', message: plan.accepted, warnings };
      }
      await sleep(Math.random() * JITTER_MS * plans);
    }
    throw new RequestError('Others keep changing the same objects. Try again.');
  } catch (error) {
    const { status, message } = explain(error);
    if (status >= 500) attempt.outcome = 'failed';
    return { status: 'failed', message, standing: await journal.undo(writes) };
  } finally {
    attempt.landed = journal.landed;
    if (attempt.landed.length > 0 && attempt.outcome === 'refused') attempt.outcome = 'failed';
  }
}

/** Plans the change again from a fresh read, and writes it if it is still what was reviewed. */
export async function applyChange(session: Session, input: unknown): Promise<ApplyResult> {
  const { data: request, error } = applyRequestSchema.safeParse(input);
  const attempt: Attempt = { request, landed: [], outcome: 'refused' };
  const result: ApplyResult =
    request && !session.settings.readOnly
      ? await carryOut(session, request, attempt)
      : { status: 'failed', message: error ? explain(error).message : READ_ONLY, standing: [] };
  await audit(session, attempt);
  return result;
}
