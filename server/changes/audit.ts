/** The record of every attempt to apply a change: log lines, a counter, and Events. */
import { changeEvent, type ChangeStage } from '@/lib/features/activity/change-event';
import { changedValues } from '@/lib/features/activity/changed-values';
import type { ApplyRequest } from '@/lib/api/changes';
import { describeAction } from '@/lib/api/wording';
import { isBlocker } from '@/lib/plan/finding';
import { publicKind } from '@/lib/plan/kinds';
import type { Proposal } from '@/lib/plan/proposal';
import { describeWrite } from '@/lib/plan/wording';
import type { Write } from '@/lib/plan/write';
import { cleanInput } from '@/lib/base/text';
import { clusterKey } from '@/lib/kube/cluster-ref';
import type { KubeObject } from '@/lib/kube/object';
import type { Session } from '@/server/fleet/session';
import { errorMessage, isKubeError } from '@/server/kube/error';
import { waitAtMost } from '@/server/kube/waiting';
import { log } from '@/server/log';
import { metrics } from '@/server/metrics';
import { callerName } from '@/server/readers/caller-name';
import { clientFor } from './send';

export interface Attempt {
  /** Missing when it was malformed. */
  request?: ApplyRequest;
  proposal?: Pick<Proposal, 'plan' | 'summary'>;
  /** What the plan has read. */
  objects?: KubeObject[];
  /** The write on whose object the start was recorded. */
  startedWith?: Write;
  landed: Write[];
  /** A write was sent, and nobody knows whether it has landed. */
  inDoubt?: boolean;
  outcome: 'applied' | 'refused' | 'failed';
}

/** A cluster that has stopped answering must not hold up the news of that. */
const MOST_WAIT_MS = 2_000;
const MOST_EVENTS = 50;

const reasonOf = ({ request }: Attempt): string | undefined => cleanInput(request?.reason ?? '') || undefined;

async function userOf(session: Session): Promise<string> {
  let user: string = session.fleet.contextName;
  await waitAtMost(
    MOST_WAIT_MS,
    callerName(session).then((name) => (user = name)),
  );
  return user;
}

async function writeEvents(
  session: Session,
  attempt: Attempt,
  user: string,
  stage: ChangeStage,
  targets: Write[],
): Promise<void> {
  const { request, proposal, objects, landed } = attempt;
  if (!request || !proposal) return;
  const { id, cluster } = request;
  // With the console's own identity, so that nobody is left out of the record for lack of a right.
  const context = { session: { ...session, caller: { kind: 'console' } as const }, cluster, changeId: id };
  const change = {
    id,
    user,
    cluster,
    title: describeAction(proposal.summary.action).title,
    fields: proposal.summary.fields,
    reason: reasonOf(attempt),
    values: changedValues(stage === 'Changed' ? landed : proposal.plan.writes, objects),
    at: new Date().toISOString(),
  };
  const create = async (write: Write): Promise<unknown> =>
    clientFor(context, write).create(changeEvent(write, change, stage));
  const creating = Promise.all(targets.slice(-MOST_EVENTS).map(create)).catch((error: unknown) => {
    if (!isKubeError(error, 409)) log.warn({ id, reason: errorMessage(error) }, 'event not written');
  });
  await waitAtMost(MOST_WAIT_MS, creating);
}

/** It has no error message, which may quote a secret or a file. */
function logFields({ caller }: Session, attempt: Attempt, user: string): object {
  const { request, proposal, objects } = attempt;
  return {
    user,
    via: caller.kind,
    id: request?.id,
    cluster: request && clusterKey(request.cluster),
    type: request?.change.type,
    reason: reasonOf(attempt),
    objects: proposal?.plan.writes.map(describeWrite),
    fields: proposal?.summary.fields.map(({ label }) => label),
    values: proposal && changedValues(proposal.plan.writes, objects),
  };
}

/** Call this before the first write, so that a killed console leaves a record too. Later calls do nothing. */
export async function auditStart(session: Session, attempt: Attempt): Promise<void> {
  if (attempt.startedWith) return;
  const writes = attempt.proposal?.plan.writes ?? [];
  attempt.startedWith = writes.find(({ commits }) => commits) ?? writes[0];
  if (!attempt.startedWith) return;
  const user = await userOf(session);
  log.info(logFields(session, attempt, user), 'change started');
  await writeEvents(session, attempt, user, 'ChangeStarted', [attempt.startedWith]);
}

export async function audit(session: Session, attempt: Attempt): Promise<void> {
  const { proposal, startedWith, landed, inDoubt, outcome } = attempt;
  const user = await userOf(session);
  metrics.changes.inc({ outcome });
  log.info(
    {
      ...logFields(session, attempt, user),
      outcome,
      written: landed.map(describeWrite),
      blockers: proposal?.plan.findings.filter(isBlocker).map(({ kind }) => publicKind(kind)),
      ...(outcome === 'applied' && landed.length === 0 && { alreadyDone: true }),
    },
    'change',
  );
  if (landed.length > 0) await writeEvents(session, attempt, user, 'Changed', landed);
  else if (startedWith && !inDoubt) await writeEvents(session, attempt, user, 'NotChanged', [startedWith]);
}
