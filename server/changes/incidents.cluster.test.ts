import { afterAll, beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import type { Change } from '@/lib/api/changes';
import { VERSION } from '@/sandbox/seed/templates';
import { nodedeck } from '@/testing/command-line';
import { messages, openConsole } from '@/testing/console';
import { coreOf, machineNames, machinesOf } from '@/testing/groups';
import { yamlEdit } from '@/testing/resources';
import { startTestSandbox, type TestSandbox } from '@/testing/sandbox';

type Console = ReturnType<typeof openConsole>;

let sandbox: TestSandbox;
beforeAll(async () => void (sandbox = await startTestSandbox({ scenario: 'incidents' })), 300_000);
afterAll(() => sandbox.stop());

async function deletingMachineOf(group: string): Promise<string> {
  const machines = await machinesOf(sandbox, group);
  return machines.find(({ metadata }) => metadata.deletionTimestamp)?.metadata.name ?? '';
}

const editYaml = (console: Console, kind: string, name: string, edit) =>
  yamlEdit(console, { apiVersion: coreOf(sandbox), kind, name }, edit);

async function previewed(manifest: object) {
  const args = ['--kubeconfig', sandbox.kubeconfigs.management, 'preview', '-f', '-', '--json'];
  const { stdout } = await nodedeck([...args, '--cluster', 'fleet/production'], {
    stdin: stringify(manifest),
  });
  return JSON.parse(stdout);
}

test('nodedeck preview reviews the budget for which a drain waits, and no other', async () => {
  const budget = (name: string, minAvailable) => ({
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata: { name, namespace: 'shop' },
    spec: { minAvailable },
  });
  const relaxed = await previewed({ kind: 'List', items: [budget('db', 0), budget('other', 0)] });
  expect(relaxed).toMatchObject({
    machines: { added: 0, removed: 1, replaced: 0 },
    consents: [{ kind: 'freed' }],
    skipped: [{ object: 'PodDisruptionBudget other' }],
    dryRun: { verdict: 'passed' },
  });
  expect(relaxed.warnings.map(({ kind }) => kind)).not.toContain('stall');
  expect(await previewed(budget('db', '100%'))).toMatchObject({ changes: 1, groups: [], consents: [] });
});

test.each<[string, string, string, string[], (console: Console) => Promise<Change> | Change]>([
  [
    'removing a hook',
    'backup',
    'Removes 1 machine.',
    ['freed'],
    async (console) =>
      editYaml(console, 'Machine', await deletingMachineOf('backup'), ({ metadata }) => {
        delete metadata.annotations['pre-drain.delete.hook.machine.cluster.x-k8s.io/snapshot-disks'];
      }),
  ],
  [
    'Skip volume wait',
    'storage',
    'Removes 1 machine.',
    ['skip-volume-wait'],
    async () => ({ type: 'skip-volume-wait', machine: await deletingMachineOf('storage') }),
  ],
  [
    'Delete pod',
    'databases',
    'Removes 1 machine.',
    ['stop-pod', 'freed', 'deleted'],
    () => ({ type: 'delete-pod', pod: { namespace: 'shop', name: 'db-0' } }),
  ],
  [
    "removing a pod's finalizer",
    'queue',
    'Removes 1 machine.',
    ['remove-finalizers', 'freed'],
    () => ({ type: 'delete-pod', pod: { namespace: 'default', name: 'broker' } }),
  ],
  [
    'a drain timeout that has passed',
    'batch',
    'Removes 1 machine.',
    ['freed', 'deleted', 'not-recreated'],
    ({ edit }) => edit('batch', { nodeDrainTimeout: 60 }),
  ],
  [
    'pointing at a template that exists',
    'reports',
    'Adds 2 machines.',
    [],
    (console) =>
      editYaml(console, 'MachineDeployment', 'reports', ({ spec }) => {
        spec.template.spec.infrastructureRef.name = 'production-reports';
      }),
  ],
  [
    "the control plane's version",
    'legacy',
    'Adds 1 machine.',
    [],
    ({ edit }) => edit('legacy', { version: VERSION }),
  ],
  ['Resume', 'search', 'Adds 2 machines.', [], () => ({ type: 'resume-rollout', group: { name: 'search' } })],
  [
    "raising a health check's limit",
    'cache',
    'Replaces 1 machine, 1 at a time.',
    ['not-recreated', 'freed'],
    ({ edit }) =>
      edit('cache', ({ healthChecks }) => ({
        healthChecks: healthChecks.map((check) => ({ ...check, maxUnhealthy: 1 })),
      })),
  ],
])('%s does to the machines of %s what its review says', async (_, group, headline, consents, changeIn) => {
  const console = openConsole(sandbox);
  const before = await machineNames(sandbox, group);
  const review = await console.save(await changeIn(console));
  expect(review.foresight.headline).toBe(headline);
  expect(review.consents.map(({ kind }) => kind)).toEqual(consents);
  expect(review.effects.map((effect) => effect.group)).toEqual([group]);

  const [{ added, replaced, going }] = review.effects;
  await expect
    .poll(async () => {
      const after = await machineNames(sandbox, group);
      return {
        gone: before.filter((name) => !after.includes(name)),
        created: after.filter((name) => !before.includes(name)).length,
      };
    })
    .toEqual({ gone: going.map(({ name }) => name), created: added + replaced });
});

test('in a rollout whose new machines fail, Resume is no shrink and Replace destroys a machine for good', async () => {
  const { save, row } = openConsole(sandbox);
  const group = { name: 'web' };
  await save({ type: 'pause-rollout', group });
  const resumed = await save({ type: 'resume-rollout', group });
  expect(resumed.effects).toMatchObject([{ added: 0, removed: 0, replaced: 3, madeAlready: 1 }]);
  expect(messages(resumed.foresight.predictions)).toContain('New machines may never start');

  const healthy =
    (await machinesOf(sandbox, 'web')).find(({ status }) => status.nodeRef)?.metadata.name ?? '';
  const { foresight, consents } = await save({ type: 'replace-machines', nodes: [healthy] });
  expect(foresight.severity).toBe('danger');
  expect(messages(foresight.predictions)).toMatch(
    /destroyed at once.*no host has 16Gi free.*web has 2 Ready nodes/,
  );
  expect(messages(foresight.predictions)).toContain('A deleted machine does not wait for it');
  expect(consents).toContainEqual(expect.objectContaining({ kind: 'no-replacement' }));
  await expect.poll(() => machineNames(sandbox, 'web')).not.toContain(healthy);
  await expect.poll(() => row('web')).toMatchObject({ ready: 2 });
});
