import { describe, expect, onTestFinished, test } from 'vitest';
import type { Json } from '@/testing/admin-client';
import { openProxy } from '@/testing/connection';
import { messages, openConsole } from '@/testing/console';
import { machinesOf, waitForReady } from '@/testing/groups';
import { sharedSandbox } from '@/testing/sandbox';
import { unique } from '@/testing/unique';

const MIN = 'cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size';
const MAX = 'cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size';

describe.each(['v1beta2', 'v1beta1'] as const)('a ClusterClass cluster on %s', (flavour) => {
  const old = flavour === 'v1beta1';
  const apiVersion = `cluster.x-k8s.io/${flavour}`;

  /** Adds a group through the console, and deletes it in the same way when the test ends. */
  async function setUp(replicas: number) {
    const sandbox = await sharedSandbox(flavour, 'clusterclass');
    const proxy = await openProxy(sandbox.kubeconfigs.management);
    const console = openConsole(sandbox, { kubeconfig: proxy.kubeconfig });
    const name = unique('md');
    const topology = async () =>
      (await sandbox.management.get(apiVersion, 'Cluster', sandbox.cluster.name)).spec.topology;
    const generated = async () =>
      (
        await sandbox.management.list(apiVersion, 'MachineDeployment', {
          labelSelector: `topology.cluster.x-k8s.io/deployment-name=${name}`,
        })
      )[0];
    const entry = async () =>
      (await topology()).workers.machineDeployments.find((each: Json) => each.name === name);
    const untouched = await topology();

    await console.save({ type: 'create-group', name, origin: { source: 'default' }, settings: { replicas } });
    onTestFinished(async () => {
      await console.save({ type: 'delete-group', group: { name } });
      expect(await topology()).toEqual(untouched);
      await expect.poll(generated).toBeUndefined();
    });
    await expect.poll(generated).toBeDefined();
    const objectName = (await generated()).metadata.name;
    const machines = await waitForReady(sandbox, objectName);
    await proxy.reset();
    const writes = () => proxy.requests.filter(({ mutates }) => mutates);
    return { ...console, sandbox, name, objectName, machines, topology, entry, generated, writes };
  }

  test('the count goes to the entry, and is then handed to the autoscaler in one write', async () => {
    const { sandbox, name, objectName, configure, review, entry, generated, writes, row } = await setUp(1);
    const before = await entry();
    await configure(name, { replicas: 2 });
    expect(await entry()).toEqual({ ...before, replicas: 2 });
    expect(writes().filter(({ path }) => !path.endsWith(`/clusters/${sandbox.cluster.name}`))).toEqual([]);
    await expect.poll(() => row(name)).toMatchObject({ objectName, topology: true, desired: 2, ready: 2 });
    const uids = (await waitForReady(sandbox, objectName)).map(({ metadata }) => metadata.uid);

    for (const autoscaling of [
      { min: 2, max: null },
      { min: 6, max: 2 },
    ]) {
      expect((await review(name, { autoscaling })).blockers).toMatchObject([{ field: 'autoscaling' }]);
    }
    const handover = await configure(name, { autoscaling: { min: 2, max: 6 } });
    expect(handover).toMatchObject({ writeCount: 1, effects: [] });
    expect(await entry()).toMatchObject({ metadata: { annotations: { [MIN]: '2', [MAX]: '6' } } });
    expect(await entry()).not.toHaveProperty('replicas');
    await expect
      .poll(generated)
      .toMatchObject({ metadata: { annotations: { [MAX]: '6' } }, spec: { replicas: 2 } });
    expect((await machinesOf(sandbox, objectName)).map(({ metadata }) => metadata.uid)).toEqual(uids);

    await configure(name, { autoscaling: null });
    expect(await entry()).toEqual({ ...before, replicas: 2 });
  });

  test("an override carries along the rest of the class's block, and stands after a reconcile", async () => {
    const { name, configure, entry, generated, form } = await setUp(0);
    const { values } = await form(name);
    expect(values).toMatchObject({ maxSurge: 2, healthChecks: [{ conditions: expect.any(Array) }] });
    const healthChecks = [{ ...values.healthChecks[0], startupTimeout: 900 }];
    const edits = { maxUnavailable: 1, nodeDrainTimeout: 300, roles: ['batch'], healthChecks };
    await configure(name, edits);

    const strategy = { type: 'RollingUpdate', rollingUpdate: { maxSurge: 2, maxUnavailable: 1 } };
    const expected = old ? { strategy } : { rollout: { strategy } };
    expect(await entry()).toMatchObject(expected);
    await expect.poll(generated).toMatchObject({
      spec: { ...expected, template: { metadata: { labels: { 'node-role.kubernetes.io/batch': '' } } } },
    });
    expect((await form(name)).values).toMatchObject(edits);

    await configure(name, { healthChecks: [] });
    expect(await entry()).toMatchObject(
      old ? { machineHealthCheck: { enable: false } } : { healthCheck: { enabled: false } },
    );
  });

  test("the template tab's variables become overrides of this group alone, and roll its machines", async () => {
    const { sandbox, name, objectName, machines, configure, entry, form } = await setUp(1);
    expect((await form(name)).variables.map((variable) => variable.name)).toEqual([
      'numCPUs',
      'memoryMiB',
      'diskGiB',
      'image',
    ]);
    const review = await configure(name, ({ variables }) => ({ variables: { ...variables, numCPUs: 12 } }));
    expect(review.effects).toMatchObject([
      { group: name, replaced: 1, going: [{ uid: machines[0].metadata.uid }] },
    ]);
    expect((await entry()).variables.overrides).toContainEqual({ name: 'numCPUs', value: 12 });
    const cpus = async () => {
      const [machine] = await waitForReady(sandbox, objectName);
      return (await sandbox.workload.get('v1', 'Node', machine.metadata.name)).status.capacity.cpu;
    };
    await expect.poll(cpus).toBe('12');
  });

  test('what only the class can set is disabled with the reason, and the version is for the whole cluster', async () => {
    const { name, configure, review, form, groups, entry } = await setUp(0);
    const { unsupported } = await form(name);
    expect(unsupported.template).toContain('ClusterClass');
    expect(unsupported.startupScript).toContain('ClusterClass');
    expect(unsupported.version).toContain('Change it on the control plane');
    expect(messages((await review(name, { nodeLabels: { disk: 'ssd' } })).blockers)).toContain(
      'ClusterClass',
    );

    const taints = [{ key: 'gpu', effect: 'NoSchedule', propagation: 'Always' } as const];
    if (old) expect(unsupported.taints).toContain('has no field');
    else {
      await configure(name, { taints });
      expect((await entry()).taints).toEqual(taints);
    }

    const running = (await groups()).items.filter(({ desired }) => desired);
    const upgrade = await review(running[0].name, { version: 'v1.35.0' });
    expect(upgrade.effects.map(({ group, replaced }) => [group, replaced])).toEqual(
      running.map((row) => [row.name, row.desired]),
    );
    expect(upgrade).toMatchObject({
      writeCount: 1,
      blockers: [],
      diff: expect.stringContaining('# change Cluster '),
    });
  });
});
