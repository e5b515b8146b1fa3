import { afterAll, beforeAll, expect, test } from 'vitest';
import { nodedeck } from '@/testing/command-line';
import { openConsole, scratchGroup } from '@/testing/console';
import { machineNames, machinesOf, providerFault, setNodeReady, waitForReady } from '@/testing/groups';
import { startTestSandbox } from '@/testing/sandbox';

// Its own, since a group that another test has left behind would be waited for too.
let sandbox;
beforeAll(async () => void (sandbox = await startTestSandbox({ clusters: 'management' })));
afterAll(() => sandbox?.stop());

const wait = (...flags) => nodedeck(['wait', '--kubeconfig', sandbox.kubeconfigs.management, ...flags]);

test('it ends once a rollout has replaced every machine, and not while a node is not Ready', async () => {
  const group = await scratchGroup(sandbox, { replicas: 1 });
  const [old] = await waitForReady(sandbox, group);
  await openConsole(sandbox).configure(group.name, ({ template }) => ({
    template: { ...template, numCPUs: 4 },
  }));
  expect(await wait()).toMatchObject({ code: 0, stdout: expect.stringContaining('up to date and Ready') });
  const machines = await machinesOf(sandbox, group);
  expect(machines.map(({ status }) => status.phase)).toEqual(['Running']);
  expect(machines[0].metadata.name).not.toBe(old.metadata.name);

  await setNodeReady(sandbox, (await machineNames(sandbox, group))[0], 'False');
  expect(await wait('--timeout', '1s')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(
      `not ready after 1s.\n${group.name} has nodes that are not Ready: 0 Ready`,
    ),
  });
});

test('a stall ends it before the timeout, with the diagnosis', async () => {
  const group = await scratchGroup(sandbox, { patch: providerFault({ error: 'The datastore is full' }) });
  await openConsole(sandbox).configure(group.name, { replicas: 1, progressDeadlineSeconds: 2 });
  expect(await wait()).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/has stalled\.[^]*The datastore is full/),
  });
});

test.each([
  [['--timeout', 'soon'], '--timeout must be a length of time'],
  [['--cluster', '-/local'], 'it has no groups'],
  [['--cluster', 'fleet/nope'], 'fleet/nope'],
])('%j is refused', async (flags, message) => {
  expect(await wait(...flags)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
});
