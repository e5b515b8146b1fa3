import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { etcdOf, podKey } from './etcd';
import { podId } from './pods';
import type { Benchmark } from './benchmark';
import { PODS_PER_NODE } from './shape';

const PER_SECOND = 200;
const MOST_IN_FLIGHT = 50;
/** The first in a stored pod is its own. */
const UID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/;

/** Gives 200 pods a second a new UID while `work` runs, and returns the rate that it reached. */
export async function withChurn({ plane, nodes }: Benchmark, work: () => Promise<void>): Promise<number> {
  const etcd = etcdOf(plane);
  const startedAt = Date.now();
  const inFlight = new Set<Promise<unknown>>();
  let sent = 0;
  let done = false;

  function change(turn: number): void {
    const key = podKey(podId((turn * 7_919) % (nodes * PODS_PER_NODE)));
    const request = etcd
      .get(key)
      .then((stored) => etcd.put(key, stored.replace(UID, randomUUID())))
      .finally(() => inFlight.delete(request));
    inFlight.add(request);
  }

  async function churn(): Promise<void> {
    for (; !done; await sleep(10)) {
      const due = ((Date.now() - startedAt) * PER_SECOND) / 1_000;
      while (sent < due && inFlight.size < MOST_IN_FLIGHT) change(sent++);
    }
    await Promise.all(inFlight);
  }

  await Promise.all([churn(), work().finally(() => (done = true))]);
  return Math.round((sent * 1_000) / (Date.now() - startedAt));
}
