/** How soon the tab Capacity has its answers, and what other requests wait meanwhile. */
import { setTimeout as sleep } from 'node:timers/promises';
import { warm, withConsole, type Benchmark } from '@/bench/scale/benchmark';
import { duration, spread, timed } from '@/bench/scale/statistics';
import type { ResilienceListing } from '@/lib/features/capacity/view';

export async function capacity(benchmark: Benchmark): Promise<void> {
  await withConsole(benchmark, async (app) => {
    await warm(app);
    const began = performance.now();
    const meanwhile: number[] = [];
    let isFilled = false;
    const filling = Promise.all(
      ['capacity', 'resilience', 'savings'].map(async (route) => {
        await app.untilLive(`${route}?limit=50`);
        benchmark.report(`Capacity: ${route} is complete`, duration(performance.now() - began));
      }),
    ).finally(() => (isFilled = true));
    for (; !isFilled; await sleep(20)) meanwhile.push(await timed(() => app.ask('freeze')));
    await filling;
    benchmark.report('Another request meanwhile', spread(meanwhile));
    benchmark.report(
      'Failures',
      JSON.stringify((await app.ask<ResilienceListing>('resilience?limit=1')).counts),
    );
  });
}
