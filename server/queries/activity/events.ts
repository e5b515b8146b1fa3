/** The events of one object, read afresh: a watch would hold every event of the cluster to show a handful. */
import type { z } from 'zod';
import type { ClusterRef } from '@/lib/kube/cluster-ref';
import { EVENT, toEvent, type KubeEvent } from '@/lib/kube/event';
import { toListing, type Listing, type ListShape } from '@/lib/kube/listing';
import type { eventQuerySchema } from '@/lib/features/activity/queries';
import { clientOn } from '@/server/fleet/client';
import type { Session } from '@/server/fleet/session';
import { isKubeError } from '@/server/kube/error';

const SHAPE: ListShape<KubeEvent> = {
  search: ({ reason, message }) => [reason, message],
  sorts: {
    reason: ({ reason }) => reason,
    count: ({ count }) => count,
    lastSeenAt: ({ lastSeenAt }) => Date.parse(lastSeenAt ?? ''),
  },
};

function involving(fields: Record<string, string | undefined>): string {
  return Object.entries(fields)
    .flatMap(([field, value]) => (value ? `involvedObject.${field}=${value.replace(/[\\,=]/g, '\\$&')}` : []))
    .join(',');
}

export async function listEvents(
  session: Session,
  cluster: ClusterRef,
  { on, kind, name, namespace, uid, ...query }: z.infer<typeof eventQuerySchema>,
): Promise<Listing<KubeEvent>> {
  const client = clientOn(session, cluster, on);
  // The kubelet gives a Node's name as its UID.
  const fieldSelector = involving({ kind, name, uid: kind === 'Node' ? undefined : uid });
  try {
    // The events of an object without a namespace are kept in `default`.
    const options = { namespace: namespace ?? 'default', fieldSelector };
    const events = await client.list(EVENT, options);
    return toListing(events.map(toEvent), { status: 'live' }, { sort: '-lastSeenAt', ...query }, SHAPE);
  } catch (error) {
    if (!isKubeError(error)) throw error;
    const reason = error.message;
    return isKubeError(error, 403)
      ? toListing(undefined, { status: 'forbidden', reason }, query, SHAPE)
      : toListing(undefined, { status: 'stale', since: null, reason }, query, SHAPE);
  }
}
