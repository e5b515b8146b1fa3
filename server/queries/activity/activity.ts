import { EVENT } from '@/lib/kube/event';
import { uniq } from 'es-toolkit';
import type { z } from 'zod';
import { LABEL } from '@/lib/capi/api';
import { CHANGE_LABEL } from '@/lib/features/activity/change-event';
import { isLocal, type ClusterRef } from '@/lib/kube/cluster-ref';
import type { DataState } from '@/lib/kube/data-state';
import type { KubeObject } from '@/lib/kube/object';
import { toListing, type ListShape } from '@/lib/kube/listing';
import {
  concernsCluster,
  toActivity,
  type ActivityListing,
  type ActivityRow,
} from '@/lib/features/activity/activity-row';
import type { activityQuerySchema } from '@/lib/features/activity/queries';
import type { Session } from '@/server/fleet/session';
import { isKubeError, type KubeError } from '@/server/kube/error';
import { waitAtMost } from '@/server/kube/waiting';
import { readCluster, readManagement } from '@/server/readers/management';

const SIDES = ['management', 'workload'];
const PATIENCE_MS = 3_000;

const SHAPE: ListShape<ActivityRow> = {
  search: ({ message, reason, user, objects }) => [message, reason, user, ...objects],
  sorts: { lastSeenAt: ({ lastSeenAt }) => Date.parse(lastSeenAt ?? ''), user: ({ user }) => user },
};

async function managementEvents(session: Session, cluster: ClusterRef): Promise<KubeObject[]> {
  if (isLocal(cluster)) return [];
  const events = await session.fleet.management.api
    .as(session.caller)
    .list(EVENT, { namespace: cluster.namespace });
  const neighbours = (await readManagement(session)).clusters.filter(
    ({ ref }) => ref.namespace === cluster.namespace,
  );
  const stems = new Map(
    neighbours.flatMap(({ ref, groups }) =>
      [ref.name, ...groups.flatMap(({ object }) => object?.metadata.name ?? [])].map((stem) => [
        stem,
        ref.name,
      ]),
    ),
  );
  return events.filter((event) => concernsCluster(event, cluster.name, stems));
}

/** Each side's events, or why there are none. Either side is shown without the other. */
async function attempt(reading: Promise<KubeObject[]>): Promise<KubeObject[] | Pick<KubeError, 'message'>> {
  let result: KubeObject[] | Pick<KubeError, 'message'> = { message: 'The cluster does not answer.' };
  await waitAtMost(
    PATIENCE_MS,
    reading.then(
      (events) => (result = events),
      (error: Error) => (result = error),
    ),
  );
  return result;
}

export async function listActivity(
  session: Session,
  cluster: ClusterRef,
  query: z.infer<typeof activityQuerySchema>,
): Promise<ActivityListing> {
  await readCluster(session, cluster);
  const inside = session.fleet
    .workload(cluster)
    .api.as(session.caller)
    .list(EVENT, { labelSelector: CHANGE_LABEL });
  const sides = await Promise.all([attempt(managementEvents(session, cluster)), attempt(inside)]);
  const failures = sides.filter((side) => 'message' in side);
  // A cluster that manages others also holds their changes, which carry their name.
  const events = sides.flatMap((side, index) =>
    'message' in side
      ? []
      : side.filter((event) => index === 0 || isLocal(cluster) || !event.metadata.labels?.[LABEL.cluster]),
  );
  const rows = toActivity(events);
  const reasons = failures.map((failure) =>
    isKubeError(failure, 403) && failure.message.startsWith('events')
      ? `No permission to list events in the ${SIDES[sides.indexOf(failure)]} cluster.`
      : failure.message,
  );
  const reason = uniq(reasons).join(' ');
  const allFailed = failures.length === (isLocal(cluster) ? 1 : 2);
  const failed: DataState = isKubeError(failures[0], 403)
    ? { status: 'forbidden', reason }
    : { status: 'stale', since: null, reason };
  const state: DataState = allFailed ? failed : reason ? { status: 'partial', reason } : { status: 'live' };
  const shown = rows.filter(({ user }) => user !== null || !query.only);
  return {
    ...toListing(allFailed ? undefined : shown, state, { sort: '-lastSeenAt', ...query }, SHAPE),
    reachesBackTo: rows.flatMap(({ lastSeenAt }) => lastSeenAt ?? []).sort()[0] ?? null,
  };
}
