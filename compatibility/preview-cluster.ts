// The groups and pods that the manifests in `surface/preview.json` are about.
import { type App, deployApps, EMPTY_DIR, homeGroup, removeApps } from '@/testing/apps';
import { createGroup, deleteGroup, waitForReady } from '@/testing/groups';
import type { TestSandbox } from '@/testing/sandbox';

const HOME = 'released';

const ANTI_AFFINITY = {
  podAntiAffinity: {
    requiredDuringSchedulingIgnoredDuringExecution: [
      { topologyKey: 'kubernetes.io/hostname', labelSelector: { matchLabels: { app: 'web' } } },
    ],
  },
};

const APPS: App[] = [
  { name: 'db', kind: 'StatefulSet', budgets: [{ maxUnavailable: 0 }] },
  { name: 'cache', kind: 'StatefulSet', podSpec: EMPTY_DIR },
  { name: 'web', kind: 'StatefulSet', podSpec: { affinity: ANTI_AFFINITY } },
  { name: 'debug', kind: 'Pod' },
];

/** One machine, so that every pod is on the same node each time. Resolves to a function that removes it all. */
export async function addPreviewedGroup(sandbox: TestSandbox): Promise<() => Promise<void>> {
  const group = await createGroup(sandbox, homeGroup(HOME));
  await waitForReady(sandbox, group);
  await deployApps(sandbox.workload, HOME, APPS);
  return async () => {
    await removeApps(sandbox.workload, HOME);
    await deleteGroup(sandbox, group);
  };
}
