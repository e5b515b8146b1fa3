/** A fleet of clusters, all of which lead to the one API server, through a port that counts connections. */
import { connect, createServer } from 'node:net';
import type { Listing } from '@/lib/listing';
import { loopbackUrl } from '@/sandbox/host/flags';
import { listen, LOOPBACK } from '@/sandbox/host/ports';
import { withBrowser } from '../browser';
import { putKubeconfig } from '../cluster';
import { withConsole, type Rig } from '../rig';
import { FLEET, fleetMember, range, USUAL_NODES } from '../shape';
import { repeat, spread, timed } from '../statistics';

export async function fleet(rig: Rig): Promise<void> {
  const { plane } = rig;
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

  await withConsole(rig, async (app) => {
    await withBrowser(app, async (page, open) => {
      await open('../../../clusters');
      await page.getByRole('link', { name: 'edge-0', exact: true }).hover();
      await page.waitForTimeout(3_000);
    });
    const times = await repeat(50, (round) => timed(() => app.ask(`/clusters?limit=50&round=${round}`)));
    const { total } = await app.ask<Listing<unknown>>('/clusters');
    rig.report(`List of ${total} clusters`, `${spread(times)}, ${connections} connections to them`);

    // Each visit lists the big cluster's nodes once more.
    if (rig.nodes > USUAL_NODES) return;
    for (const { namespace, name } of others) await app.untilLive(`/clusters/${namespace}/${name}/groups`);
    const metrics = await (await fetch(app.metricsUrl)).text();
    const stores = new Set(metrics.match(/(?<=^nodedeck_cache_objects\{cluster=")site-[^"]+/gm));
    rig.report(`Stores open after a visit to ${others.length} clusters`, `${stores.size}`);
  });
  counter.close();
}
