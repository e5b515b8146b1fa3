/** A fleet of clusters, all of which lead to the one API server, through a port that counts connections. */
import { connect, createServer } from 'node:net';
import type { Listing } from '@/lib/kube/listing';
import { loopbackUrl } from '@/sandbox/host/flags';
import { listen, LOOPBACK } from '@/sandbox/host/ports';
import { withBrowser } from '@/bench/scale/browser';
import { putKubeconfig } from '@/bench/scale/cluster';
import { withConsole, type Benchmark } from '@/bench/scale/benchmark';
import { FLEET, fleetMember, range, USUAL_NODES } from '@/bench/scale/shape';
import { repeat, spread, timed } from '@/bench/scale/statistics';

export async function fleet(benchmark: Benchmark): Promise<void> {
  const { plane } = benchmark;
  let connections = 0;
  const counter = createServer((socket) => {
    connections++;
    const upstream = connect(plane.port, LOOPBACK).on('error', () => socket.destroy());
    socket
      .on('error', () => upstream.destroy())
      .pipe(upstream)
      .pipe(socket);
  });
  const kubeconfig = plane.kubeconfig.replace(loopbackUrl(plane.port), loopbackUrl(await listen(counter)));
  const others = range(FLEET - 1).map(fleetMember);
  for (const cluster of others) await putKubeconfig(plane, cluster, kubeconfig);

  await withConsole(benchmark, async (app) => {
    await withBrowser(app, async (page, open) => {
      await open('../../../clusters');
      await page.getByRole('link', { name: 'edge-0', exact: true }).hover();
      await page.waitForTimeout(3_000);
    });
    const times = await repeat(50, (round) => timed(() => app.ask(`/clusters?limit=50&round=${round}`)));
    const { total } = await app.ask<Listing<unknown>>('/clusters');
    benchmark.report(`List of ${total} clusters`, `${spread(times)}, ${connections} connections to them`);

    // Each visit lists the big cluster's nodes once more.
    if (benchmark.nodes > USUAL_NODES) return;
    for (const { namespace, name } of others) await app.untilLive(`/clusters/${namespace}/${name}/groups`);
    const metrics = await (await fetch(app.metricsUrl)).text();
    const stores = new Set(metrics.match(/(?<=^nodedeck_cache_objects\{cluster=")site-[^"]+/gm));
    benchmark.report(`Stores open after a visit to ${others.length} clusters`, `${stores.size}`);
  });
  counter.close();
}
