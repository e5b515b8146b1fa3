/** Answers of the JSON API, beside kubectl. */
import type { Listing } from '@/lib/kube/listing';
import { kubectl, warm, withConsole, type MeasuredConsole, type Benchmark } from '@/bench/scale/benchmark';
import { APPS } from '@/bench/scale/pods';
import { namespaceName, USUAL_NODES } from '@/bench/scale/shape';
import { duration, median, ratio, repeat, spread, timed } from '@/bench/scale/statistics';

const SAMPLES = 200;

/** From the first request on. Each has an address of its own, so that none is answered from the one before. */
function sample(app: MeasuredConsole, path: (round: number) => string): Promise<number[]> {
  return repeat(SAMPLES, (round) =>
    timed(async () => {
      const { items } = await app.ask<Listing<unknown>>(`${path(round)}&round=${round}`);
      if (items.length === 0) throw new Error(`${path(round)} found nothing.`);
    }),
  );
}

export async function answers(benchmark: Benchmark): Promise<void> {
  const nodes = await repeat(7, () => kubectl(benchmark, 'get', 'nodes'));
  const pods = await repeat(benchmark.nodes > USUAL_NODES ? 1 : 3, () =>
    kubectl(benchmark, 'get', 'pods', '-A'),
  );
  benchmark.report('kubectl get nodes', duration(median(nodes)));
  benchmark.report('kubectl get pods -A', duration(median(pods)));

  const questions: [name: string, path: (round: number) => string, kubectl: number[]][] = [
    ['Groups with Ready counts', () => 'groups?limit=500', nodes],
    ['A page of nodes', () => 'nodes?limit=50', nodes],
    [
      'Pods of a namespace, by name',
      (round) => `pods?namespace=${namespaceName(round)}&sort=name&limit=50`,
      pods,
    ],
    [
      'All pods searched, by restarts',
      (round) => `pods?q=${APPS[round % APPS.length]}&sort=-restarts&limit=50`,
      pods,
    ],
    ['First page of all pods', () => 'pods?limit=50', pods],
  ];
  await withConsole(benchmark, async (app) => {
    await warm(app);
    for (const [name, path, reference] of questions) {
      const samples = await sample(app, path);
      benchmark.report(
        name,
        `${spread(samples)}, ${ratio(median(reference), median(samples))} faster than kubectl`,
      );
    }
  });
}
