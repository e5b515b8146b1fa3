import { randomUUID } from 'node:crypto';
import { DRAIN, drainStatus, isUnderWay, LEASE_MS, type DrainRecord } from '@/lib/kube/drain-record';
import { NODE, toNode } from '@/lib/kube/node';
import { encodeStored } from '@/lib/base/stored';
import type { KubeClient } from '@/server/kube/api';
import { isKubeError } from '@/server/kube/error';
import { isTransient } from './pods';

export const HEARTBEAT_MS = LEASE_MS / 3;

const RESUMED: Partial<DrainRecord> = { phase: 'queued', message: undefined };
const UNCORDONED: Partial<DrainRecord> = { phase: 'cancelled', message: 'The node was uncordoned.' };

export interface DrainClaim {
  id: string;
  /** For the holder of the drain's operation, which goes on wherever an earlier runner has stopped. */
  takesOver?: boolean;
}

/** One process's hold on one node of a drain. All that it knows, it reads from the Node and writes back there. */
export class Lease {
  /** Whether another runner of the same drain has claimed the node. */
  isTaken = false;
  /** How many pods had left the node when this runner claimed it. */
  goneBefore = 0;
  private hasClaimed = false;
  private readonly runner = randomUUID();
  private confirmedAt = Date.now();
  private lost = false;
  /** The heartbeat and the evictions both write, and take turns. */
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly client: () => KubeClient,
    private readonly claim: DrainClaim,
    readonly node: string,
  ) {}

  /** False once the node's drain has ended, or has gone unconfirmed for so long that it shows as interrupted. */
  get held(): boolean {
    return !this.lost && Date.now() - this.confirmedAt < LEASE_MS;
  }

  /** Stores `changes` and a heartbeat. Resolves to the record, unless it is not ours or could not be written. */
  renew(changes: Partial<DrainRecord> = {}): Promise<DrainRecord | undefined> {
    const renewal = this.turn.then(async () => {
      while (this.held) {
        try {
          return await this.write(changes);
        } catch (error) {
          if (!isKubeError(error)) throw error;
          if (error.details.code === 409) continue;
          this.lost = !isTransient(error);
          break;
        }
      }
      return undefined;
    });
    this.turn = renewal.catch(() => undefined);
    return renewal;
  }

  private async write(changes: Partial<DrainRecord>): Promise<DrainRecord | undefined> {
    const ref = { ...NODE, name: this.node };
    const object = await this.client().get(ref);
    const { drain, cordoned } = object ? toNode(object) : { drain: undefined, cordoned: false };
    const now = Date.now();
    const { id, takesOver } = this.claim;
    const inherits = !!takesOver && !this.hasClaimed;
    this.isTaken = drain?.id === id && !inherits && (drain.runner ?? this.runner) !== this.runner;
    const status = drain && drainStatus(drain, now);
    const resumes = inherits && status === 'interrupted';
    if (drain?.id !== id || this.isTaken || !(isUnderWay(status) || resumes)) {
      this.lost = true;
      return undefined;
    }
    if (!this.hasClaimed) this.goneBefore = drain.gone;
    const record = {
      ...drain,
      ...(resumes && RESUMED),
      ...(cordoned ? changes : UNCORDONED),
      runner: this.runner,
    };
    const beatIsDue = now - Date.parse(drain.heartbeatAt) > HEARTBEAT_MS / 2;
    if (beatIsDue || JSON.stringify(record) !== JSON.stringify(drain)) {
      const annotations = {
        [DRAIN.key]: encodeStored(DRAIN, { ...record, heartbeatAt: new Date(now).toISOString() }),
      };
      const metadata = { annotations, resourceVersion: object?.metadata.resourceVersion };
      await this.client().patch(ref, { type: 'merge', body: { metadata } });
      this.confirmedAt = now;
    }
    this.hasClaimed = true;
    this.lost = !isUnderWay(record.phase);
    return this.lost ? undefined : record;
  }
}
