import { dequal as equal } from 'dequal';
import { differences } from '@/lib/base/differences';
import { standingMachines } from '@/lib/capi/group';
import type { Machine } from '@/lib/capi/machine';
import type { Scope } from '@/lib/capi/settings/setting';
import { historyLimitOf } from '@/lib/features/history/ended-revisions';
import { settled, trimmed, withRevision } from '@/lib/features/history/record';
import type { Observation } from '@/lib/features/timeline/record';
import { updateRecord } from '@/server/changes/history/records';
import { newChangeId } from '@/server/changes/preview';
import type { KubeClient } from '@/server/kube/api';

/** Adds the revision that has just ended to the group's History, unless the change that ended it has done so itself. */
export async function recordRevision(
  client: KubeClient,
  scope: Scope,
  machines: Machine[],
  { last, next, replacedBy }: { last: Observation; next: Observation; replacedBy: string | null },
): Promise<void> {
  const { group } = scope;
  const owner = group.object;
  const successor = next.revision.blueprint;
  if (!owner || group.role === 'pool' || last.uid !== next.uid || equal(last.revision.blueprint, successor))
    return;
  const ended = {
    ...last.revision,
    successor,
    change: newChangeId(),
    replacedAt: new Date().toISOString(),
    replacedBy,
  };
  const machinesMadeAt = standingMachines(group, machines).flatMap(({ createdAt }) => createdAt ?? []);
  await updateRecord(client, { group, owner }, (stored) => {
    const history = settled(stored, successor, owner);
    const [latest] = history.revisions;
    if (latest && differences(latest.successor, successor).length === 0) return stored;
    return trimmed(withRevision(history, ended), historyLimitOf(scope), machinesMadeAt);
  });
}
