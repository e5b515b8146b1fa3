/** On an overloaded machine a slow controller looks like one that has nothing left to do. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { AdminClient } from '@/testing/admin-client';

const PROBE_EVERY_MS = 250;
/** An API server that takes longer than this for one small object has requests waiting. */
const SLOW_MS = 250;
const SMOOTHING = 0.2;

export class Load {
  /** A clock that stands still while the API server is behind. */
  calmMs = 0;
  private latencyMs = 0;

  constructor(private readonly api: AdminClient) {}

  /** Whether there is time for another case. */
  get isLight(): boolean {
    return this.latencyMs < SLOW_MS / 4;
  }

  async measure(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const start = performance.now();
      await this.api.find('v1', 'Namespace', 'default').catch(() => undefined);
      const took = performance.now() - start;
      this.latencyMs += (took - this.latencyMs) * SMOOTHING;
      await sleep(PROBE_EVERY_MS);
      if (this.latencyMs < SLOW_MS) this.calmMs += PROBE_EVERY_MS + Math.min(took, SLOW_MS);
    }
  }
}
