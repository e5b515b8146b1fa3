import { expect, onTestFinished } from 'vitest';
import type { Json } from '@/testing/admin-client';
import { coreOf } from '@/testing/groups';
import type { TestSandbox } from '@/testing/sandbox';
import { unique } from '@/testing/unique';

export const getCluster = (sandbox: TestSandbox) =>
  sandbox.management.get(coreOf(sandbox), 'Cluster', sandbox.cluster.name);

/**
 * A Cluster of the test's own, with a copy of the seeded KubeadmControlPlane. The sandbox admits it and then leaves
 * it alone, so that it can be frozen, or its control plane changed, without a machine moving.
 */
export async function scratchControlPlane(sandbox: TestSandbox) {
  const { management } = sandbox;
  const name = unique('scratch');
  const apiVersion = `controlplane.${coreOf(sandbox)}`;
  const { controlPlaneRef } = (await getCluster(sandbox)).spec;
  const seeded = await management.get(apiVersion, controlPlaneRef.kind, controlPlaneRef.name);
  const labels = { 'cluster.x-k8s.io/cluster-name': name };
  await management.create({ apiVersion, kind: seeded.kind, metadata: { name, labels }, spec: seeded.spec });
  const spec = { controlPlaneRef: { ...controlPlaneRef, name } };
  await management.create({ apiVersion: coreOf(sandbox), kind: 'Cluster', metadata: { name }, spec });
  onTestFinished(async () => {
    await management.delete(apiVersion, seeded.kind, name);
    await management.delete(coreOf(sandbox), 'Cluster', name);
    const [templates, labelSelector] = [
      `infrastructure.${coreOf(sandbox)}`,
      `cluster.x-k8s.io/cluster-name=${name}`,
    ];
    for (const { kind, metadata } of await management.list(templates, 'VSphereMachineTemplate', {
      labelSelector,
    }))
      await management.delete(templates, kind, metadata.name);
  });
  return {
    name,
    cluster: { ...sandbox.cluster, name },
    get: () => management.get(apiVersion, seeded.kind, name),
    getCluster: () => management.get(coreOf(sandbox), 'Cluster', name),
  };
}

/** An entry of the test's own in the topology of a `clusterclass` sandbox, once its MachineDeployment is there. */
export async function scratchEntry(sandbox: TestSandbox, replicas: number) {
  const name = unique('entry');
  const path = '/spec/topology/workers/machineDeployments';
  const edit = (...operations: object[]) =>
    sandbox.management.patch(coreOf(sandbox), 'Cluster', sandbox.cluster.name, operations);
  const entries = async (): Promise<Json[]> =>
    (await getCluster(sandbox)).spec.topology.workers.machineDeployments;
  const pointer = async () => `${path}/${(await entries()).findIndex((entry) => entry.name === name)}`;
  const labelSelector = `topology.cluster.x-k8s.io/deployment-name=${name}`;
  const generated = () => sandbox.management.list(coreOf(sandbox), 'MachineDeployment', { labelSelector });

  await edit({ op: 'add', path: `${path}/-`, value: { name, class: 'worker', replicas } });
  onTestFinished(async () => {
    await edit({ op: 'remove', path: await pointer() });
    await expect.poll(generated).toEqual([]);
  });
  await expect.poll(generated).toHaveLength(1);
  return {
    name,
    deployment: (await generated())[0]?.metadata.name ?? '',
    get: async () => (await entries()).find((entry) => entry.name === name),
    set: async (field: string, value: unknown) =>
      edit({ op: 'add', path: `${await pointer()}/${field}`, value }),
  };
}
