import { setTimeout as sleep } from 'node:timers/promises';
import { isAcknowledged } from '@/lib/plan/acknowledgement';
import { describeUnacknowledged } from '@/lib/plan/wording';
import type { Write } from '@/lib/plan/write';
import { KubeError } from '@/server/kube/error';
import type { ChangeLock } from './lock';
import type { PlanContext } from './planner';
import { clientFor } from './send';

/** For each object. */
const MOST_WAIT_SECONDS = 20;
const POLL_MS = 200;

/** Waits for what a write awaits, and keeps the lock meanwhile. `false` means that the plan is outdated. */
export async function awaitAcknowledgements(
  write: Write,
  context: PlanContext,
  lock: ChangeLock,
): Promise<boolean> {
  for (const acknowledgement of write.awaits ?? []) {
    const deadline = performance.now() + MOST_WAIT_SECONDS * 1000;
    for (;;) {
      const object = await clientFor(context, write).get(acknowledgement.object);
      if (!object || !(await lock.hold())) return false;
      if (isAcknowledged(acknowledgement, object)) break;
      if (performance.now() > deadline)
        throw new KubeError(describeUnacknowledged(acknowledgement.object, MOST_WAIT_SECONDS));
      await sleep(POLL_MS);
    }
  }
  return true;
}
