/** Runs cases side by side in one sandbox. */
import { availableParallelism } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { waitFor } from '@/sandbox/wait';
import { PATIENCE } from '@/scripts/lib/patience.js';
import { createFleet } from '@/server/fleet/fleet';
import { settingsSchema } from '@/server/settings';
import { FROM_SOURCE, startTestSandbox } from '@/testing/sandbox';
import type { Case } from './cases/case';
import { type Bench, runCase } from './run-case';
import { type SavedCase, saveApi, saveCase } from './saved/folder';
import { readApi } from './saved/session';
import { UNKNOWN_PROVIDER_CRDS } from './setup/groups';
import { SHARED_MANIFESTS } from './setup/manifests';
import { World } from './world';

/** Between the starts of two cases, so that they do not all need the processor at once. */
const STAGGER_MS = 1_000 * PATIENCE;

export async function runAll(
  cases: Case[],
  jobs: number,
  folder: string,
  onEnd: (saved: SavedCase) => void,
): Promise<void> {
  // Here one API server has the whole machine.
  const env = { ...FROM_SOURCE.env, GOMAXPROCS: `${availableParallelism()}` };
  const sandbox = await startTestSandbox({ scenario: 'clusterclass', clusters: 'management', env });
  const settings = settingsSchema.parse({
    kubeconfigFiles: [sandbox.kubeconfigs.management],
    port: 0,
    token: 'bench',
  });
  const fleet = createFleet(settings);
  const finished = new AbortController();
  try {
    await sandbox.installCrd(...UNKNOWN_PROVIDER_CRDS);
    for (const object of SHARED_MANIFESTS) await sandbox.workload.create(object);
    // It would cost a pod on every node. Cases have DaemonSets of their own.
    await sandbox.workload.delete('apps/v1', 'DaemonSet', 'kube-proxy', 'kube-system');
    const world = new World(sandbox);
    await waitFor('the first lists', () => world.synced);
    const api = await readApi(fleet.management.api.discovery);
    saveApi(folder, api);

    const bench: Bench = { world, api, session: { settings, fleet, caller: { kind: 'launch-token' } } };
    void world.load.measure(finished.signal);
    const running = new Set<Promise<void>>();
    for (const testCase of cases) {
      while (running.size >= jobs || !world.load.isLight) await sleep(STAGGER_MS);
      const run = runCase(bench, testCase).then((saved) => {
        running.delete(run);
        saveCase(folder, saved);
        onEnd(saved);
      });
      running.add(run);
      await sleep(STAGGER_MS);
    }
    await Promise.all(running);
  } finally {
    finished.abort();
    fleet.close();
    await sandbox.stop();
  }
}
