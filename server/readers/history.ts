import { blueprintOf, templatesOf } from '@/lib/capi/blueprint';
import type { Group } from '@/lib/capi/group';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import {
  blueprintsIn,
  emptyHistory,
  historyIn,
  isLeftOver,
  recordRef,
  settled,
  type History,
} from '@/lib/features/history/record';
import { withoutSecrets } from '@/lib/features/history/secret-variables';
import { RequestError } from '@/lib/kube/listing';
import type { KubeObject } from '@/lib/kube/object';
import type { Session } from '@/server/fleet/session';
import type { KubeClient } from '@/server/kube/api';
import { withObjects } from './snapshot';

/** A group's history, and the ConfigMap that holds it. */
export async function readRecord(
  client: KubeClient,
  { name, object }: Group,
): Promise<{ history: History; record?: KubeObject }> {
  const record = object && (await client.get(recordRef(object)));
  if (!object || !record || isLeftOver(record, object)) return { history: emptyHistory(name), record };
  const history = historyIn(record);
  if (history) return { history, record };
  throw new RequestError(
    `The ConfigMap ${record.metadata.name} is damaged or from a newer Nodedeck. Delete it, or upgrade.`,
  );
}

/** A group's history, and the snapshot with those of the revisions' templates that still exist. */
export async function readHistory(
  session: Session,
  current: ClusterSnapshot,
  group: Group,
): Promise<{ history: History; snapshot: ClusterSnapshot }> {
  const { history: stored } = await readRecord(session.fleet.management.api.as(session.caller), group);
  const present = withoutSecrets(blueprintOf({ group, objects: current.objects }));
  const history = group.object ? settled(stored, present, group.object) : stored;
  const templates = blueprintsIn(history).flatMap((blueprint) =>
    templatesOf(blueprint, current.ref.namespace),
  );
  return { history, snapshot: await withObjects(session, current, templates) };
}
