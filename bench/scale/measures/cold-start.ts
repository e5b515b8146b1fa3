/** From the first request to a console that has read nothing, and the memory that it then holds. */
import { kubectl, withConsole, type Memory, type Benchmark } from '@/bench/scale/benchmark';
import { PODS_PER_NODE, USUAL_NODES } from '@/bench/scale/shape';
import { duration, median, ratio, repeat, size, timed } from '@/bench/scale/statistics';

export async function coldStart(benchmark: Benchmark): Promise<void> {
  // An unpaged list of a larger cluster could exhaust the API server's memory.
  const usual = benchmark.nodes <= USUAL_NODES;
  const raw = await repeat(usual ? 3 : 0, () => kubectl(benchmark, 'get', '--raw', '/api/v1/pods'));
  const groups: number[] = [];
  const pods: number[] = [];
  const memories: { idle: Memory; full: Memory }[] = [];

  while (pods.length < (usual ? 3 : 1)) {
    await withConsole(benchmark, async (app) => {
      await app.ask('/console');
      const idle = await app.memory();
      await Promise.all([
        timed(() => app.untilLive('groups')).then((ms) => groups.push(ms)),
        timed(() => app.untilLive('pod-summary')).then((ms) => pods.push(ms)),
      ]);
      await app.untilLive('pods?limit=1');
      memories.push({ idle, full: await app.memory() });
    });
  }

  if (usual) benchmark.report('kubectl get --raw /api/v1/pods', duration(median(raw)));
  benchmark.report('Cold start until groups and nodes show', duration(median(groups)));
  benchmark.report(
    'Cold start until the pods are complete',
    `${duration(median(pods))}${usual ? `, ${ratio(median(pods), median(raw))} the raw list` : ''}`,
  );
  const perPod = (figure: keyof Memory): string =>
    size(
      median(memories.map(({ idle, full }) => full[figure] - idle[figure])) /
        (benchmark.nodes * PODS_PER_NODE),
    );
  benchmark.report(
    'Memory for each pod, over an idle server',
    `${perPod('retained')} retained, ${perPod('resident')} resident`,
  );
  benchmark.report('Resident memory at its peak', size(median(memories.map(({ full }) => full.peak))));
}
