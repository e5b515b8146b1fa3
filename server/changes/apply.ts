import { setTimeout as sleep } from 'node:timers/promises';
import { applyRequestSchema, type ApplyRequest } from '@/lib/api/changes';
import { targetOf, type Write } from '@/lib/plan/write';
import type { ApplyResult } from '@/lib/api/review';
import { RequestError } from '@/lib/kube/listing';
import { cleanInput, nameList } from '@/lib/base/text';
import { describeAction, describeConsent } from '@/lib/api/wording';
import { nameToType, takesTick, type Consent } from '@/lib/plan/consent';
import { isCoveredBy } from '@/lib/plan/digest';
import { isBlocked } from '@/lib/plan/plan';
import { describeUnlocked, READ_ONLY } from '@/lib/plan/wording';
import type { Session } from '@/server/fleet/session';
import { explain } from '@/server/fleet/failure';
import { isKubeError } from '@/server/kube/error';
import { awaitAcknowledgements } from './acknowledgements';
import { assess } from './assess';
import { audit, auditStart, type Attempt } from './audit';
import { Revisions } from './history/revisions';
import { Journal } from './journal';
import { ChangeLock } from './lock';
import type { PlanContext } from './planner';
import { review } from './preview';

/** Controllers update a busy object's status many times a second, and each update costs one plan. */
const MAX_PLANS = 20;
const JITTER_MS = 50;

/** An independent write holds up no other: when it fails it is noted, and when it is outdated it waits its turn. */
async function writeAll(
  writes: Write[],
  context: PlanContext,
  journal: Journal,
  lock: ChangeLock,
): Promise<'tried' | 'outdated'> {
  let outcome: 'tried' | 'outdated' = 'tried';
  for (const write of writes.filter((each) => !journal.hasFailed(each))) {
    if (!(await awaitAcknowledgements(write, context, lock)) || !(await lock.hold())) return 'outdated';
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
  const failed = [...journal.failures.keys()].map(targetOf);
  const names = nameList(failed.map(({ kind, metadata }) => `${kind} ${metadata.name}`));
  return {
    status: 'failed',
    message: `${names} could not be updated. Apply again to finish: what is done is not repeated.`,
    standing: [...journal.standing(writes), ...warnings],
  };
}

export function requireConsents(
  consents: Consent[],
  { cluster, typedName = '', accepted = [] }: ApplyRequest,
): void {
  const name = nameToType(consents, cluster);
  if (name && cleanInput(typedName) !== name) throw new RequestError(`Type ${name} to confirm.`);
  const missing = consents.find((consent) => takesTick(consent) && !accepted.includes(consent.kind));
  if (missing) throw new RequestError(`Tick "${describeConsent(missing)}" to confirm.`);
}

/** Fills in `attempt` as it goes. */
async function carryOut(session: Session, request: ApplyRequest, attempt: Attempt): Promise<ApplyResult> {
  const context = { session, cluster: request.cluster, changeId: request.id, reviewed: request.digest };
  const journal = new Journal(context);
  const lock = new ChangeLock(context);
  const revisions = new Revisions(context);
  let writes: Write[] = [];
  try {
    await lock.look();
    for (let plans = 1; plans <= MAX_PLANS; plans++) {
      const { plan, summary, digest, snapshot, onApplied, remainder, fallsShort, effects } = await assess(
        request.change,
        context,
      );
      attempt.proposal = { plan, summary };
      attempt.objects = snapshot?.objects;
      const agreed = plan.writes.length === 0 || remainder || isCoveredBy(digest, request.digest);
      if (!agreed || fallsShort || isBlocked(plan) || plan.conflicts.length > 0) {
        const standing = await journal.undo(writes);
        if (standing.length === 0) return { status: 'reviewed', review: await review(session, request) };
        return { status: 'failed', message: 'The cluster changed while this was being applied.', standing };
      }
      requireConsents(plan.consents, request);
      writes = plan.writes;
      const isHeld = writes.length === 0 || (await lock.hold());
      if (isHeld)
        await Promise.all([auditStart(session, attempt), snapshot && revisions.announce(snapshot, writes)]);
      if (isHeld && (await writeAll(writes, context, journal, lock)) === 'tried') {
        const whole = journal.failures.size === 0;
        attempt.outcome = whole ? 'applied' : 'failed';
        if (whole) await onApplied?.();
        const landed = writes.filter((write) => journal.isDone(write));
        const unrecorded = snapshot ? await revisions.record(snapshot, landed) : [];
        const isGuarded = effects.length > 0 || writes.some(({ after }) => !after);
        const unlocked = lock.refusal && isGuarded ? [describeUnlocked(lock.refusal)] : [];
        const warnings = [...journal.warnings, ...unrecorded, ...unlocked];
        if (!whole) return partlyApplied(journal, writes, warnings);
        return { status: 'applied', message: describeAction(summary.action).accepted, warnings };
      }
      await sleep(Math.random() * JITTER_MS * plans);
    }
    throw new RequestError('Others keep changing the same objects. Try again.');
  } catch (error) {
    const { status, message } = explain(error);
    if (status >= 500) attempt.outcome = 'failed';
    return { status: 'failed', message, standing: await journal.undo(writes) };
  } finally {
    if (journal.landed.length === 0 && !journal.inDoubt) await revisions.withdraw();
    await lock.release();
    attempt.landed = journal.landed;
    attempt.inDoubt = journal.inDoubt;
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
