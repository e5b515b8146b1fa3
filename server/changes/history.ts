import { isKeeperOf, keeperOf, templateName, type TemplateName } from '@/lib/capi/blueprint';
import type { Group } from '@/lib/capi/group';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import type { Write } from '@/lib/changes/plan';
import { historyUpdates, type HistoryUpdate } from '@/lib/history/outgoing';
import { ownedBy, trimmed, withRevision, type History, type Outgoing } from '@/lib/history/record';
import { objectsAfter } from '@/lib/impact/machines';
import { refOf } from '@/lib/kube/object';
import { updateRecord } from '@/server/history/records';
import { explain } from '@/server/http/failure';
import type { KubeClient } from '@/server/kube/api';
import { isKubeError } from '@/server/kube/error';
import { callerName } from './caller-name';
import type { PlanContext } from './planner';

function bootstrapsIn({ revisions }: History): TemplateName[] {
  return revisions.flatMap(({ blueprint, successor }) =>
    [blueprint.bootstrap ?? [], successor.bootstrap ?? []].flat(),
  );
}

/** One that cannot be deleted now costs little: it goes with its control plane. */
async function dropKeepers(client: KubeClient, group: Group, before: History, after: History): Promise<void> {
  const needed = bootstrapsIn(after).map(({ name }) => name);
  const unneeded = bootstrapsIn(before).filter(({ name }) => !needed.includes(name));
  await Promise.allSettled(
    unneeded.map(async (name) => {
      const template = await client.get({ ...name, namespace: group.cluster.metadata.namespace });
      if (template && isKeeperOf(group, template))
        await client.delete(refOf(template), template.metadata.uid ?? '');
    }),
  );
}

async function record(
  client: KubeClient,
  update: HistoryUpdate,
  signature: Pick<Outgoing, 'change' | 'replacedAt' | 'replacedBy'>,
): Promise<void> {
  const { group, owner, limit, ended, needsKeeper } = update;
  const keeper = needsKeeper ? keeperOf(group, signature.change) : undefined;
  const keeperName = keeper && templateName(refOf(keeper));
  const { before, after } = await updateRecord(client, update, (history) =>
    trimmed(ended ? withRevision(history, { ...ended, ...signature }, keeperName) : history, limit),
  );
  if (group.role === 'control-plane') await dropKeepers(client, group, before, after);
  // After the record, so that a user who may not write that leaves nothing behind.
  if (!keeper || !bootstrapsIn(after).some(({ name }) => name === keeper.metadata.name)) return;
  await client
    .create({ ...keeper, metadata: { ...keeper.metadata, ownerReferences: ownedBy(owner) } })
    .catch((error: unknown) => {
      if (!isKubeError(error, 409)) throw error;
    });
}

/** Records the revisions that the writes have ended. Resolves to warnings, and never rejects. */
export async function recordRevisions(
  { session, changeId }: PlanContext,
  snapshot: ClusterSnapshot,
  writes: Write[],
): Promise<string[]> {
  const updates = historyUpdates(snapshot, objectsAfter(snapshot.objects, writes));
  if (updates.length === 0) return [];
  const client = session.fleet.management.api.as(session.caller);
  const signature = {
    change: changeId,
    replacedAt: new Date().toISOString(),
    replacedBy: await callerName(session).catch(() => null),
  };
  const warnings = await Promise.all(
    updates.map((update) =>
      record(client, update, signature).then(
        () => [],
        (error: unknown) => {
          const loss = update.ended
            ? `the previous revision of ${update.group.name} was not recorded, so History cannot roll back to it`
            : `the history of ${update.group.name} was not shortened`;
          return [`The change is saved, but ${loss}. ${explain(error).message}`];
        },
      ),
    ),
  );
  return warnings.flat();
}
