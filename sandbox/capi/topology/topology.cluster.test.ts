import { expect, it } from 'vitest';
import { getGroup, patchGroup, waitForReady } from '@/testing/groups';
import { sharedSandbox } from '@/testing/sandbox';

const ENTRIES = '/spec/topology/workers/machineDeployments';

it.each(['v1beta2', 'v1beta1'] as const)(
  'carries out the whole life of a topology entry in %s',
  async (version) => {
    const sandbox = await sharedSandbox(version, 'clusterclass');
    const { management, workload } = sandbox;
    const core = `cluster.x-k8s.io/${version}`;
    const edit = (...operations: object[]) =>
      management.patch(core, 'Cluster', sandbox.cluster.name, operations);
    const labelSelector = 'topology.cluster.x-k8s.io/deployment-name=batch';
    const made = (kind: string, apiVersion = core) => management.list(apiVersion, kind, { labelSelector });
    const templates = () => made('VSphereMachineTemplate', `infrastructure.${core}`);

    const added = await edit({
      op: 'add',
      path: `${ENTRIES}/-`,
      value: { name: 'batch', class: 'worker', replicas: 1 },
    });
    const entry = `${ENTRIES}/${added.spec.topology.workers.machineDeployments.length - 1}`;
    await expect.poll(() => made('MachineDeployment')).toHaveLength(1);
    const name = (await made('MachineDeployment'))[0]?.metadata.name ?? '';
    const replicas = async () => (await getGroup(sandbox, name)).spec.replicas;
    await waitForReady(sandbox, name);
    await expect
      .poll(async () => (await management.get(core, 'MachineHealthCheck', name)).status.currentHealthy)
      .toBe(1);

    await patchGroup(sandbox, name, { spec: { replicas: 0 } });
    await expect.poll(replicas).toBe(1);

    const override = (value: unknown) =>
      edit({ op: 'add', path: `${entry}/variables`, value: { overrides: [{ name: 'numCPUs', value }] } });
    await expect(override(1)).rejects.toThrow('machineDeployments[batch].variables.overrides[numCPUs].value');
    await override(6);
    const cpus = async () => {
      const nodes = await workload.list('v1', 'Node');
      return nodes
        .filter(({ metadata }) => metadata.name.startsWith(name))
        .map(({ status }) => status.capacity.cpu);
    };
    await expect.poll(cpus).toEqual(['6']);

    const size = 'cluster.x-k8s.io/cluster-api-autoscaler-node-group';
    const annotations = { [`${size}-min-size`]: '2', [`${size}-max-size`]: '4' };
    const autoscale = { op: 'add', path: `${entry}/metadata`, value: { annotations } };
    await expect(edit(autoscale)).rejects.toThrow('autoscaler annotations');
    await edit(autoscale, { op: 'remove', path: `${entry}/replicas` });
    await expect.poll(replicas).toBe(2);

    await edit({ op: 'remove', path: entry });
    await expect.poll(() => made('MachineDeployment')).toEqual([]);
    await expect.poll(templates).toEqual([]);
    expect(await management.find(core, 'MachineHealthCheck', name)).toBeUndefined();
  },
);
