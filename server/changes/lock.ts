/**
 * A guard reads one object and the change writes another, so two changes that pass together can break it together.
 * This lock puts the changes of a namespace in a row, across replicas and the command line. It is a ConfigMap,
 * because operators may write those already, and it ends by itself when its holder dies.
 */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { withValue } from '@/lib/base/path';
import { encodeStored, readStored, type StoredFormat } from '@/lib/base/stored';
import { CONFIG_MAP } from '@/lib/kube/config-map';
import { isLocal } from '@/lib/kube/cluster-ref';
import { RequestError } from '@/lib/kube/listing';
import type { KubeObject, ObjectRef } from '@/lib/kube/object';
import type { KubeClient } from '@/server/kube/api';
import { isKubeError } from '@/server/kube/error';
import { waitAtMost } from '@/server/kube/waiting';
import type { PlanContext } from './planner';
import { clientFor, send } from './send';

export const LOCK_NAME = 'nodedeck-lock';

const holdSchema = z.object({ holder: z.string(), renewedAt: z.string() });
const HOLD: StoredFormat<z.infer<typeof holdSchema>> = {
  key: 'nodedeck.dev/lock',
  version: 1,
  schema: holdSchema,
};

/** A hold ends when a waiter has seen it unchanged for this long, by the waiter's own clock. */
const TERM_MS = 15_000;
/** So a write has the rest of the term to land. */
const RENEW_AFTER_MS = 2_000;
/** No two clocks differ this much, so nobody needs to wait for a hold that is older. */
const SURELY_ENDED_MS = 10 * 60_000;
const MOST_WAIT_MS = 90_000;
const POLL_MS = 300;
const RELEASE_MS = 2_000;

export class ChangeLock {
  /** The API server's words, if it does not let this caller use the lock. Changes then go on without it. */
  refusal?: string;
  private readonly holder = randomUUID();
  private readonly client: KubeClient;
  private readonly ref: ObjectRef;
  private record?: KubeObject;
  /** When this version of the record was first read, or when the write that made it was sent. */
  private recordSince = 0;
  private mayHold = false;

  constructor(context: PlanContext) {
    const namespace = isLocal(context.cluster) ? 'default' : context.cluster.namespace;
    this.client = clientFor(context, { on: 'management' });
    this.ref = { ...CONFIG_MAP, name: LOCK_NAME, namespace };
  }

  /** Call this before the first plan. It writes nothing, so a change that is refused leaves no trace. */
  async look(): Promise<void> {
    const record = await this.client.get(this.ref).catch((error: unknown) => this.noteRefusal(error));
    if (record?.metadata.resourceVersion !== this.record?.metadata.resourceVersion)
      this.recordSince = performance.now();
    this.record = record;
  }

  /** Call this before each write. It holds the lock afterwards. `false` means that another change came between. */
  async hold(): Promise<boolean> {
    const isRecent = this.isMine && performance.now() - this.recordSince < RENEW_AFTER_MS;
    if (isRecent || (await this.claim())) return true;
    for (const deadline = performance.now() + MOST_WAIT_MS; performance.now() < deadline;) {
      await sleep(Math.random() * POLL_MS);
      await this.look();
      if (await this.claim()) return false;
    }
    throw new RequestError(`Other changes in ${this.ref.namespace} are still being applied. Try again.`);
  }

  /** Never rejects. A hold that cannot be given up ends with its term. */
  async release(): Promise<void> {
    if (!this.mayHold) return;
    const giveUp = async (): Promise<void> => {
      // The reply to a claim may have been lost.
      if (!this.isMine) await this.look();
      if (this.isMine) await this.write(undefined);
    };
    await waitAtMost(
      RELEASE_MS,
      giveUp().catch(() => undefined),
    );
  }

  private get present(): z.infer<typeof holdSchema> | undefined {
    return readStored(HOLD, this.record?.metadata.annotations);
  }

  private get isMine(): boolean {
    return this.present?.holder === this.holder;
  }

  private get isFree(): boolean {
    const { present } = this;
    if (!present || this.isMine) return true;
    return (
      performance.now() - this.recordSince > TERM_MS ||
      Date.now() - Date.parse(present.renewedAt) > SURELY_ENDED_MS
    );
  }

  /** It succeeds only on the version that was seen last. */
  private async claim(): Promise<boolean> {
    if (this.refusal) return true;
    if (!this.isFree) return false;
    this.mayHold = true;
    try {
      await this.write(encodeStored(HOLD, { holder: this.holder, renewedAt: new Date().toISOString() }));
    } catch (error) {
      if (isKubeError(error, 409) || (this.record && isKubeError(error, 404))) return false;
      this.noteRefusal(error);
    }
    return true;
  }

  private async write(hold: string | undefined): Promise<void> {
    const { record: before, ref } = this;
    const base = before ?? {
      apiVersion: 'v1',
      kind: ref.kind,
      metadata: { name: ref.name, namespace: ref.namespace },
    };
    const after = withValue(base, ['metadata', 'annotations', HOLD.key], hold);
    const sentAt = performance.now();
    this.record = (
      await send(this.client, { on: 'management', before, after, origins: [], commits: false })
    ).object;
    this.recordSince = sentAt;
  }

  private noteRefusal(error: unknown): undefined {
    if (!isKubeError(error) || ![400, 403, 404, 422].includes(error.details.code ?? 0)) throw error;
    this.refusal = error.message;
  }
}
