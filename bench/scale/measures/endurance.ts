/** Memory under churn, with a browser's questions. */
import { setTimeout as sleep } from 'node:timers/promises';
import { withChurn } from '@/bench/scale/churn';
import { warm, withConsole, type Memory, type Benchmark } from '@/bench/scale/benchmark';
import { size } from '@/bench/scale/statistics';

const READINGS = 5;

export function endurance(benchmark: Benchmark): Promise<void> {
  return withConsole(benchmark, async (app) => {
    await warm(app);
    const readings: Memory[] = [];
    const rate = await withChurn(benchmark, async () => {
      for (const startedAt = Date.now(); readings.length < READINGS; await sleep(1_000)) {
        await Promise.all(['groups', 'capacity', 'diagnoses', 'pods?limit=50'].map(app.ask));
        const due = (benchmark.churnMinutes * 60_000 * (readings.length + 1)) / READINGS;
        if (Date.now() - startedAt >= due) readings.push(await app.memory());
      }
    });
    for (const figure of ['retained', 'resident'] as const) {
      benchmark.report(
        `Memory ${figure} over ${benchmark.churnMinutes} min of ${rate} changes a second`,
        readings.map((reading) => size(reading[figure])).join(', '),
      );
    }
  });
}
