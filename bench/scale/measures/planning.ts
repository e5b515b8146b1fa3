/** Plans and reviews the upgrade of a fleet. It has an API server of its own, which also stands for every workload cluster. */
import { limitAsync } from 'es-toolkit';
import { REVIEWS_AT_ONCE, stepsByCluster } from '@/lib/api/operations';
import { followClusterApi } from '@/sandbox/api/simulation';
import { sandboxCrds } from '@/sandbox/crds/all';
import { installCrds } from '@/sandbox/crds/install';
import { Store } from '@/sandbox/kube/store';
import { seedPlainCluster } from '@/sandbox/seed/plain-cluster';
import { waitFor } from '@/sandbox/wait';
import { outlineOperation, reviewOperationSteps } from '@/server/changes/operations/commands';
import { createFleet } from '@/server/fleet/fleet';
import type { Session } from '@/server/fleet/session';
import { settingsSchema } from '@/server/settings';
import { startBareCluster } from '@/testing/bare-cluster';
import type { Benchmark } from '@/bench/scale/benchmark';
import { putKubeconfig } from '@/bench/scale/cluster';
import { clusterShape } from '@/bench/scale/fill';
import { FLEET, range } from '@/bench/scale/shape';

const seconds = (since: number): string => `${((performance.now() - since) / 1000).toFixed(1)} s`;

export async function planning({ report }: Benchmark): Promise<void> {
  const plane = await startBareCluster();
  await installCrds(plane.client, sandboxCrds('v1beta2'));
  const store = new Store(plane.client);
  followClusterApi(store);
  await waitFor('the first lists', () => store.synced && store.kinds.includes('VSphereMachineTemplate'));
  const clusters = range(FLEET).map((index) => ({ namespace: `site-${index}`, name: `edge-${index}` }));
  for (const cluster of clusters) {
    await plane.client.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: cluster.namespace } });
    await seedPlainCluster(store, clusterShape(cluster, ['infra', 'default', 'batch', 'data'], 3), {});
    await putKubeconfig(plane, cluster, plane.kubeconfig);
  }
  for (const kind of store.kinds) store.unfollow(kind);

  const settings = settingsSchema.parse({
    kubeconfigFiles: [plane.kubeconfigPath],
    port: 0,
    token: 'unused',
  });
  const session: Session = { settings, fleet: createFleet(settings), caller: { kind: 'command-line' } };
  const startedAt = performance.now();
  const outline = await outlineOperation(session, { type: 'upgrade', to: 'v1.35.0', clusters });
  report(`Planning ${outline.steps.length} steps in ${FLEET} clusters, from cold`, seconds(startedAt));

  let mostStores = 0;
  const review = limitAsync(async (steps: unknown) => {
    await reviewOperationSteps(session, steps);
    mostStores = Math.max(mostStores, new Set(session.fleet.figures().map(({ cluster }) => cluster)).size);
  }, REVIEWS_AT_ONCE);
  await Promise.all(stepsByCluster(outline).map((steps) => review(steps)));
  report(
    'Their reviews',
    `${seconds(startedAt)}, with ${mostStores} stores open at most, the management cluster's included`,
  );
  session.fleet.close();
  await plane.stop();
}
