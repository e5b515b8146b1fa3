/** The drains that this process is running. */
import { setTimeout as sleep } from 'node:timers/promises';
import { log } from '@/server/log';

/** An API server out of reach must not hold up the exit. The drain's lease then runs out by itself. */
const GRACE_MS = 2_000;

const runs = new Map<AbortController, Promise<unknown>>();

/** Lets `run` go on after the request that started it, until `stopDrains`. */
export function runInBackground(run: (stopped: AbortSignal) => Promise<void>): void {
  const stop = new AbortController();
  const ended = run(stop.signal)
    .catch((error: unknown) => log.error({ err: error }, 'drain failed'))
    .finally(() => runs.delete(stop));
  runs.set(stop, ended);
}

/** Stops all evictions, and gives each drain a moment to note on its nodes that it was interrupted. */
export async function stopDrains(): Promise<void> {
  for (const stop of runs.keys()) stop.abort();
  await Promise.race([Promise.all(runs.values()), sleep(GRACE_MS, undefined, { ref: false })]);
}
