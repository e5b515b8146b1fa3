import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { openConsole } from '@/testing/console';
import { scratchObject } from '@/testing/resources';
import { sharedSandbox } from '@/testing/sandbox';

test.each([
  ["another cluster's groups", 'MachineDeployment/fleet/management-workers', false, 'kube-system'],
  ["this cluster's groups", 'MachineDeployment/fleet/default', true, 'fleet'],
])("an autoscaler's status in the management cluster that lists %s", async (_, name, runs, namespace) => {
  const sandbox = await sharedSandbox();
  await scratchObject(sandbox, {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'cluster-autoscaler-status' },
    data: { status: stringify({ autoscalerStatus: 'Running', nodeGroups: [{ name }] }) },
  });
  const { form, preview } = openConsole(sandbox);
  expect((await form('default')).autoscalerRuns).toBe(runs);
  const { notes } = await preview({ type: 'export-priorities' });
  expect(notes).toMatchObject([{ kind: 'expander', subjects: [{ kind: 'ConfigMap', namespace }] }]);
});
