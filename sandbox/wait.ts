import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@/sandbox/log';

const PATIENCE_MS = 180_000;

/** Polls until `check` gives a truthy value. A check that throws counts as "not yet". */
export async function waitFor<T>(
  what: string,
  check: () => T | Promise<T>,
  everyMs = 150,
): Promise<NonNullable<T>> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    let cause = '';
    try {
      const result = await check();
      if (result) return result;
    } catch (error) {
      cause = `: ${messageOf(error)}`;
    }
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}${cause}`);
    await sleep(everyMs);
  }
}
