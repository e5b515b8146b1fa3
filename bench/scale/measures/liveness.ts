/** A Node turns NotReady, and back, while pods change: how long after a bare watch the screen shows it. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { KubeObject } from '@/sandbox/kube/object';
import { withBrowser } from '@/bench/scale/browser';
import { withChurn } from '@/bench/scale/churn';
import { warm, withConsole, type Benchmark } from '@/bench/scale/benchmark';
import { groupName, GROUPS, nodeName } from '@/bench/scale/shape';
import { repeat, spread } from '@/bench/scale/statistics';

const READINESS_CHANGES = 40;

/** Runs in the page, and resolves with the time at which the group first shows the text. */
function whenShown({ group, text }: { group: string; text: string }): Promise<number> {
  return new Promise((resolve) => {
    const card = document.querySelector(`section[aria-label="${group}"]`);
    const observer = new MutationObserver(() => {
      if (!card?.textContent.includes(text)) return;
      observer.disconnect();
      resolve(Date.now());
    });
    if (card) observer.observe(card, { subtree: true, childList: true, characterData: true });
  });
}

export function liveness(benchmark: Benchmark): Promise<void> {
  const { client } = benchmark.plane;
  const [group, node, nodes] = [groupName(0), nodeName(0), benchmark.nodes / GROUPS];
  const setReady = (ready: boolean): Promise<KubeObject> =>
    client.request(
      'PATCH',
      `/api/v1/nodes/${node}/status`,
      { status: { conditions: [{ type: 'Ready', status: ready ? 'True' : 'False' }] } },
      'application/strategic-merge-patch+json',
    );

  return withConsole(benchmark, async (app) => {
    await setReady(true);
    await warm(app);
    await withBrowser(app, async (page, open) => {
      await open('groups');
      await page.getByRole('region', { name: group }).getByText(`${nodes}/${nodes} Ready`).waitFor();
      const { metadata } = await client.request<KubeObject>('GET', '/api/v1/nodes?limit=1');
      const watch = client.watch('/api/v1/nodes', Number(metadata.resourceVersion));
      const whenWatched = async (): Promise<number> => {
        for (let next = await watch.next(); !next.done; next = await watch.next())
          if (next.value.type === 'MODIFIED') return Date.now();
        throw new Error('The bare watch ended.');
      };
      let lags: number[] = [];
      const rate = await withChurn(benchmark, async () => {
        lags = await repeat(READINESS_CHANGES, async (flip) => {
          const ready = flip % 2 === 1;
          const shown = page.evaluate(whenShown, {
            group,
            text: `${ready ? nodes : nodes - 1}/${nodes} Ready`,
          });
          const watched = whenWatched();
          await sleep(500 + ((flip * 37) % 200));
          await setReady(ready);
          return (await shown) - (await watched);
        });
      });
      await watch.return(undefined);
      benchmark.report(`Ready on screen after a bare watch, at ${rate} pod changes a second`, spread(lags));
    });
  });
}
