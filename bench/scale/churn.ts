import { setTimeout as sleep } from 'node:timers/promises';
import { podId, podStatus } from './pods';
import type { Rig } from './rig';
import { PODS_PER_NODE } from './shape';

const PER_SECOND = 200;
const MOST_IN_FLIGHT = 50;

/** Changes the restart count of 200 pods a second while `work` runs, and returns the rate that it reached. */
export async function withChurn({ plane, nodes }: Rig, work: () => Promise<void>): Promise<number> {
  const startedAt = Date.now();
  const inFlight = new Set<Promise<unknown>>();
  let sent = 0;
  let done = false;

  function change(turn: number): void {
    const index = (turn * 7_919) % (nodes * PODS_PER_NODE);
    const { name, namespace } = podId(index);
    const status = podStatus(index, nodes, Math.floor(Date.now() / 1_000) % 100_000);
    const request = plane.client
      .request('PATCH', `/api/v1/namespaces/${namespace}/pods/${name}/status?fieldManager=controller`, {
        status,
      })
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
