import { templatesOf } from '@/lib/capi/blueprint';
import type { Group } from '@/lib/capi/group';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import type { History } from '@/lib/history/record';
import type { Session } from '@/server/auth/session';
import { withObjects } from '@/server/changes/snapshot';
import { readRecord } from './records';

/** A group's history, and the snapshot with those of the revisions' templates that still exist. */
export async function readHistory(
  session: Session,
  current: ClusterSnapshot,
  group: Group,
): Promise<{ history: History; snapshot: ClusterSnapshot }> {
  const { history } = await readRecord(session.fleet.management.api.as(session.caller), group);
  const templates = history.revisions
    .flatMap(({ blueprint, successor }) => [blueprint, successor])
    .flatMap((blueprint) => templatesOf(blueprint, current.ref.namespace));
  return { history, snapshot: await withObjects(session, current, templates) };
}
