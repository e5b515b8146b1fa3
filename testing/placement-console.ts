// The console, pointed at a namespace that goes when the test ends.
import { onTestFinished } from 'vitest';
import type { SetPlacement } from '@/lib/features/placement/changes/schemas';
import type { Rule } from '@/lib/features/placement/rule';
import { listWorkloads } from '@/server/queries/placement/placement';
import { EVERYTHING, openConsole } from '@/testing/console';
import { createEnvironment } from '@/testing/placement';
import type { TestSandbox } from '@/testing/sandbox';

export const deployment = (name: string) => ({ kind: 'Deployment' as const, name });

/** Without `kubeconfig` it goes through Cluster API, and with one straight to the cluster as `-/local`. */
export async function openPlacement(sandbox: TestSandbox, kubeconfig?: string) {
  const environment = await createEnvironment(sandbox.workload.kubeconfig);
  onTestFinished(environment.remove);
  const { namespace } = environment;
  const app = openConsole(
    sandbox,
    kubeconfig ? { kubeconfig, cluster: { namespace: '-', name: 'local' } } : {},
  );
  const listing = () => listWorkloads(app.session, app.cluster, { ...EVERYTHING, namespace });
  return {
    ...environment,
    ...app,
    listing,
    setting: (to: Rule, rest: Partial<SetPlacement> = {}): SetPlacement => ({
      type: 'set-placement',
      namespace,
      to,
      ...rest,
    }),
    row: async (name: string) => (await listing()).items.find((row) => row.name === name),
  };
}
