/** The record of every attempt to apply a change: a log line, a counter, and Events for what was written. */
import { changeEvent } from '@/lib/changes/audit';
import type { ApplyRequest } from '@/lib/changes/change';
import { describeWrite, type Plan, type Write } from '@/lib/changes/plan';
import { clusterKey } from '@/lib/cluster-ref';
import type { Session } from '@/server/auth/session';
import { errorMessage, isKubeError } from '@/server/kube/error';
import { waitAtMost } from '@/server/kube/waiting';
import { log } from '@/server/log';
import { metrics } from '@/server/metrics';
import { callerName } from './caller-name';
import { clientFor } from './send';

export interface Attempt {
  /** Missing when it was malformed. */
  request?: ApplyRequest;
  plan?: Plan;
  landed: Write[];
  outcome: 'applied' | 'refused' | 'failed';
}

/** A cluster that has stopped answering must not hold up the news of that. */
const PATIENCE_MS = 2_000;
const MOST_EVENTS = 50;

async function writeEvents(
  session: Session,
  { id, cluster }: ApplyRequest,
  plan: Plan,
  landed: Write[],
  user: string,
): Promise<void> {
  // With the console's own identity, so that nobody is left out of the record for lack of a right.
  const context = { session: { ...session, caller: { kind: 'console' } as const }, cluster, changeId: id };
  const deed = { id, user, cluster, plan, at: new Date().toISOString() };
  try {
    await Promise.all(
      landed.slice(-MOST_EVENTS).map((write) => clientFor(context, write).create(changeEvent(write, deed))),
    );
  } catch (error) {
    if (!isKubeError(error, 409)) log.warn({ id, reason: errorMessage(error) }, 'event not written');
  }
}

export async function audit(session: Session, { request, plan, landed, outcome }: Attempt): Promise<void> {
  let user: string = session.fleet.contextName;
  await waitAtMost(
    PATIENCE_MS,
    callerName(session).then((name) => (user = name)),
  );
  metrics.changes.inc({ outcome });
  log.info(
    {
      user,
      via: session.caller.kind,
      outcome,
      id: request?.id,
      cluster: request && clusterKey(request.cluster),
      type: request?.change.type,
      objects: plan?.writes.map(describeWrite),
      written: landed.map(describeWrite),
      // Neither values nor error messages, which may quote one.
      fields: plan?.fields.map(({ label }) => label),
      blockers: plan?.blockers.map(({ kind }) => kind),
    },
    'change',
  );
  if (request && plan && landed.length > 0)
    await waitAtMost(PATIENCE_MS, writeEvents(session, request, plan, landed, user));
}
