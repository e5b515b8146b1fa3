/** Updating the ConfigMaps that hold revisions. */
import { setTimeout as sleep } from 'node:timers/promises';
import { dequal as equal } from 'dequal';
import type { Group } from '@/lib/capi/group';
import { toRecord, type History } from '@/lib/features/history/record';
import type { KubeObject } from '@/lib/kube/object';
import { send } from '@/server/changes/send';
import type { KubeClient } from '@/server/kube/api';
import { isKubeError } from '@/server/kube/error';
import { readRecord } from '@/server/readers/history';

const MOST_TRIES = 10;
const JITTER_MS = 20;

/** Writes only over the version that it read, and starts again when another replica came first. */
export async function updateRecord(
  client: KubeClient,
  { group, owner }: { group: Group; owner: KubeObject },
  update: (history: History) => History,
): Promise<{ before: History; after: History }> {
  for (let tries = 1; ; tries++) {
    const { history: before, record } = await readRecord(client, group);
    const after = update(before);
    if (equal(before, after)) return { before, after };
    try {
      const next = toRecord(after, owner, group.cluster.metadata.name, record);
      await send(client, { on: 'management', before: record, after: next, origins: [], commits: false });
      return { before, after };
    } catch (error) {
      if (tries === MOST_TRIES || !(isKubeError(error, 409) || isKubeError(error, 404))) throw error;
      await sleep(Math.random() * JITTER_MS * tries);
    }
  }
}
