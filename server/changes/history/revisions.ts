import {
  isKubeadmConfigCopy,
  kubeadmConfigCopy,
  templateName,
  type TemplateName,
} from '@/lib/capi/blueprint';
import type { Group } from '@/lib/capi/group';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import type { Write } from '@/lib/plan/write';
import { historyUpdates, type HistoryUpdate } from '@/lib/features/history/ended-revisions';
import {
  blueprintsIn,
  ownedBy,
  settled,
  trimmed,
  withoutPending,
  withRevision,
  type History,
  type EndedRevision,
} from '@/lib/features/history/record';
import { writtenObjects } from '@/lib/foresight/machines/situation';
import { describeRecordFailure } from '@/lib/features/history/wording';
import { refOf } from '@/lib/kube/object';
import { updateRecord } from './records';
import { explain } from '@/server/fleet/failure';
import type { KubeClient } from '@/server/kube/api';
import { isKubeError } from '@/server/kube/error';
import { waitAtMost } from '@/server/kube/waiting';
import { callerName } from '@/server/readers/caller-name';
import type { PlanContext } from '@/server/changes/planner';

/** A cluster that has stopped answering must not hold up the news of that. */
const WITHDRAW_MS = 2_000;

type Signature = Pick<EndedRevision, 'change' | 'replacedAt' | 'replacedBy'>;

function bootstrapsIn(history: History): TemplateName[] {
  return blueprintsIn(history).flatMap(({ bootstrap }) => bootstrap ?? []);
}

/** One that cannot be deleted now costs little: it goes with its control plane. */
async function deleteUnusedConfigCopies(
  client: KubeClient,
  group: Group,
  before: History,
  after: History,
): Promise<void> {
  const needed = bootstrapsIn(after).map(({ name }) => name);
  const unneeded = bootstrapsIn(before).filter(({ name }) => !needed.includes(name));
  await Promise.allSettled(
    unneeded.map(async (name) => {
      const template = await client.get({ ...name, namespace: group.cluster.metadata.namespace });
      if (template && isKubeadmConfigCopy(group, template))
        await client.delete(refOf(template), template.metadata.uid ?? '');
    }),
  );
}

/** Updates a group's record, and keeps the copies of a kubeadm configuration in step with it. */
async function store(
  client: KubeClient,
  update: HistoryUpdate,
  change: string,
  edit: (history: History, configCopy?: TemplateName) => History,
): Promise<void> {
  const { group, owner, present, needsConfigCopy } = update;
  const configCopy = needsConfigCopy ? kubeadmConfigCopy(group, change) : undefined;
  const { before, after } = await updateRecord(client, update, (history) =>
    edit(settled(history, present, owner), configCopy && templateName(refOf(configCopy))),
  );
  if (group.role === 'control-plane') await deleteUnusedConfigCopies(client, group, before, after);
  // After the record, so that a user who may not write that leaves nothing behind.
  if (!configCopy || !bootstrapsIn(after).some(({ name }) => name === configCopy.metadata.name)) return;
  await client
    .create({ ...configCopy, metadata: { ...configCopy.metadata, ownerReferences: ownedBy(owner) } })
    .catch((error: unknown) => {
      if (!isKubeError(error, 409)) throw error;
    });
}

/** Records the revisions that one change ends. No method rejects. */
export class Revisions {
  private readonly client: KubeClient;
  private announced: HistoryUpdate[] = [];
  /** Made once and before the writes, so that the machines of the change are younger than it. */
  private signature?: Signature;

  constructor(private readonly context: PlanContext) {
    this.client = context.session.fleet.management.api.as(context.session.caller);
  }

  /** Call this before the writes. What fails here is tried again, and reported, by `record`. */
  async announce(snapshot: ClusterSnapshot, writes: Write[]): Promise<void> {
    const updates = historyUpdates(snapshot, writtenObjects(snapshot.objects, writes));
    this.announced = updates.filter(({ ended }) => ended);
    if (this.announced.length === 0) return;
    const signature = await this.sign();
    await Promise.allSettled(
      this.announced.map((update) => {
        const { ended, owner } = update;
        const generation = owner.metadata.generation ?? 0;
        return store(this.client, update, signature.change, (history, configCopy) => ({
          ...history,
          pending: ended && { ...ended, ...signature, configCopy, generation },
        }));
      }),
    );
  }

  /** Call this when nothing was written after all. */
  async withdraw(): Promise<void> {
    const { client, context } = this;
    const withdrawing = this.announced.map(async (update) => {
      const { before, after } = await updateRecord(client, update, (history) =>
        history.pending?.change === context.changeId ? withoutPending(history) : history,
      );
      await deleteUnusedConfigCopies(client, update.group, before, after);
    });
    await waitAtMost(WITHDRAW_MS, Promise.allSettled(withdrawing));
  }

  /** Call this with the writes that have landed. Resolves to warnings. */
  async record(snapshot: ClusterSnapshot, writes: Write[]): Promise<string[]> {
    const updates = historyUpdates(snapshot, writtenObjects(snapshot.objects, writes));
    if (updates.length === 0) return [];
    const signature = await this.sign();
    const warnings = await Promise.all(
      updates.map((update) => {
        const { group, ended, limit, machinesMadeAt } = update;
        return store(this.client, update, signature.change, (history, configCopy) =>
          trimmed(
            ended ? withRevision(history, { ...ended, ...signature }, configCopy) : history,
            limit,
            machinesMadeAt,
          ),
        ).then(
          () => [],
          (error: unknown) => [
            describeRecordFailure(group.name, ended ? 'record' : 'shorten', explain(error).message),
          ],
        );
      }),
    );
    return warnings.flat();
  }

  private async sign(): Promise<Signature> {
    if (this.signature) return this.signature;
    const { session, changeId } = this.context;
    const replacedBy = await callerName(session).catch(() => null);
    this.signature = { change: changeId, replacedAt: new Date().toISOString(), replacedBy };
    return this.signature;
  }
}
