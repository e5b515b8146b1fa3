// Machines that do not go.
import { PRE_DRAIN_HOOK } from '@/sandbox/api/names';
import type { Machine } from '@/sandbox/api/types';
import { conditionOf } from '@/sandbox/kube/conditions';
import { backdate, forMachines, type IncidentCluster } from './incident-cluster';

/** Waits until a deletion reports `words`, and makes it `minutes` old. The real controller writes a step's `clock` last. */
async function holdFor(
  cluster: IncidentCluster,
  group: string,
  words: string,
  minutes: number,
  clock?: 'nodeDrainStartTime' | 'waitForNodeVolumeDetachStartTime',
): Promise<void> {
  const held = (machine: Machine): boolean =>
    !!conditionOf(machine, 'Deleting')?.message?.includes(words) &&
    (!clock || !!machine.status?.deletion?.[clock]);
  await backdate(cluster.store, await cluster.waitForObject('Machine', group, held), minutes);
}

export async function budget(cluster: IncidentCluster): Promise<void> {
  await cluster.addReadyGroup('databases', 2);
  await cluster.deploy('databases', { id: 'shop/db', kind: 'StatefulSet', budget: { minAvailable: 1 } });
  const { spec } = await cluster.runningPod('shop', 'db-0');
  const machine = await cluster.waitForObject<Machine>(
    'Machine',
    'databases',
    ({ metadata }) => metadata.name === spec.nodeName,
  );
  await cluster.scaleDownRemoving('databases', machine, 1);
  await holdFor(cluster, 'databases', 'needs 1 healthy', 40, 'nodeDrainStartTime');
}

export async function finalizer(cluster: IncidentCluster): Promise<void> {
  const [machine] = await cluster.addReadyGroup('queue', 1);
  await cluster.runPod(machine, { name: 'broker', finalizers: ['queue.corp.example/flush'] });
  await cluster.scaleDownRemoving('queue', machine, 0);
  await holdFor(cluster, 'queue', 'deletionTimestamp set', 25, 'nodeDrainStartTime');
}

export async function unfinishedPod(cluster: IncidentCluster): Promise<void> {
  const [machine] = await cluster.addReadyGroup('batch', 1);
  await cluster.runPod(machine, {
    name: 'nightly-export',
    labels: { 'cluster.x-k8s.io/drain': 'wait-completed' },
  });
  await cluster.scaleDownRemoving('batch', machine, 0);
  await holdFor(cluster, 'batch', 'waiting for completion', 180, 'nodeDrainStartTime');
}

export async function volume(cluster: IncidentCluster): Promise<void> {
  const [machine] = await cluster.addReadyGroup('storage', 1);
  const volumesAttached = [{ name: 'kubernetes.io/csi/csi.vsphere.vmware.com^5f0c81d2', devicePath: '' }];
  await cluster.workload.client.request('PATCH', `/api/v1/nodes/${machine.metadata.name}/status`, {
    status: { volumesAttached },
  });
  await cluster.scaleDownRemoving('storage', machine, 0);
  await holdFor(cluster, 'storage', 'volumes to be detached', 18, 'waitForNodeVolumeDetachStartTime');
}

export async function hook(cluster: IncidentCluster): Promise<void> {
  const annotations = { [`${PRE_DRAIN_HOOK}/snapshot-disks`]: 'backup-operator' };
  const [machine] = await cluster.addReadyGroup('backup', 1, forMachines({ metadata: { annotations } }));
  await cluster.scaleDownRemoving('backup', machine, 0);
  await holdFor(cluster, 'backup', 'hooks', 55);
}
