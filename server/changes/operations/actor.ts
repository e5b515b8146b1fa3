/** Whose rights an operation takes, and who may steer it. */
import { limitAsync, uniqBy } from 'es-toolkit';
import type { Decision } from '@/lib/features/operations/decisions';
import type { Operation, Step } from '@/lib/features/operations/operation';
import { clusterKey } from '@/lib/kube/cluster-ref';
import { RequestError } from '@/lib/kube/listing';
import type { Runtime, Session } from '@/server/fleet/session';
import { isKubeError } from '@/server/kube/error';
import { callerName } from '@/server/readers/caller-name';
import { recordName } from '@/server/readers/operation-record';
import { consoleClient, LEASE, stateNamespaceOf } from '@/server/readers/operations';
import { isAllowed } from '@/server/readers/rights';

const PARALLEL_QUESTIONS = 8;

export async function decisionBy(session: Session): Promise<Decision> {
  const { caller, settings } = session;
  const now = Date.now();
  return {
    actor: { username: await callerName(session), ...(caller.kind === 'user' && { groups: caller.groups }) },
    now: new Date(now).toISOString(),
    approvedUntil: new Date(now + settings.approvalTerm * 1000).toISOString(),
  };
}

/** An actor without groups used a kubeconfig. Only a runner whose own kubeconfig names that user may call this. */
export function sessionOf(runtime: Runtime, { id, actor: { username, groups } }: Operation): Session {
  return {
    ...runtime,
    operation: id,
    caller: groups ? { kind: 'user', username, groups } : { kind: 'console' },
  };
}

/** The record is written in the console's name, so the API server is asked whether the caller could make the changes. */
export async function requireRightTo(
  session: Session,
  steps: Pick<Step, 'cluster' | 'home' | 'viaGit'>[],
): Promise<void> {
  const check = limitAsync(async ({ cluster, home, viaGit }: (typeof steps)[number]): Promise<void> => {
    const verb = viaGit ? 'propose' : 'patch';
    if (
      !home ||
      !(await isAllowed(session, cluster, 'management', verb, { ...home, namespace: cluster.namespace }))
    )
      throw new RequestError(
        `This takes the right to ${verb} every group of the operation, and you lack it for at least one.`,
        403,
      );
  }, PARALLEL_QUESTIONS);
  const distinct = uniqBy(
    steps,
    ({ cluster, home, viaGit }) => `${clusterKey(cluster)} ${home?.kind} ${home?.name} ${viaGit}`,
  );
  await Promise.all(distinct.map((step) => check(step)));
}

/** An operation that no runner can hold would only ever wait. */
export async function requireLeases(runtime: Runtime, id: string): Promise<void> {
  const metadata = { name: recordName(id), namespace: stateNamespaceOf(runtime) };
  await consoleClient(runtime)
    .create({ apiVersion: `${LEASE.group}/v1`, kind: LEASE.kind, metadata }, { dryRun: true })
    .catch((error: unknown) => {
      if (!isKubeError(error, 409)) throw error;
    });
}
