import { expect, test } from 'vitest';
import { openConsole, scratchGroup } from '@/testing/console';
import { conditionOf, getGroup, machinesOf, patchGroup, waitForReady } from '@/testing/groups';
import { sharedSandbox } from '@/testing/sandbox';
import { readMachines } from './fresh-machines';

test("in a large cluster a group's own Machines are read anew, and the others come from the watch", async () => {
  const sandbox = await sharedSandbox();
  const group = await scratchGroup(sandbox, { replicas: 1 });
  const [own] = await waitForReady(sandbox, group);
  const [other] = await machinesOf(sandbox, 'infra');
  const { session, cluster, groups } = openConsole(sandbox);
  await expect.poll(async () => (await groups()).state).toBe('live');
  const figures = () => session.fleet.figures().map((each) => ({ ...each, objects: 5_000 }));
  const large = { ...session, fleet: { ...session.fleet, figures } };

  // The watch hands out the same object each time, and a fresh read never does.
  const isWatched = async (asker: typeof session, name?: string) => {
    const [first, second] = await Promise.all(
      [0, 1].map(async () =>
        (await readMachines(asker, cluster, group)).filter((each) => each.name === name),
      ),
    );
    expect(first).toHaveLength(1);
    return first?.[0] === second?.[0];
  };
  expect(await isWatched(large, own?.metadata.name)).toBe(false);
  expect(await isWatched(large, other?.metadata.name)).toBe(true);
  expect(await isWatched(session, other?.metadata.name)).toBe(false);

  // A group that counts more Machines than the watch knows has them all listed.
  await patchGroup(sandbox, group, { metadata: { annotations: { 'cluster.x-k8s.io/paused': '' } } });
  await expect.poll(async () => conditionOf(await getGroup(sandbox, group), 'Paused').status).toBe('True');
  const status = { status: { replicas: 2 } };
  await sandbox.management.patch(group.apiVersion, group.kind, group.name, status, { subresource: 'status' });
  expect(await isWatched(large, other?.metadata.name)).toBe(false);
});
