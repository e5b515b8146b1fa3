// Machines that do not go.
import { setTimeout as sleep } from 'node:timers/promises';
import { PRE_DRAIN_HOOK } from '@/sandbox/api/names';
import type { Machine } from '@/sandbox/api/types';
import { conditionOf } from '@/sandbox/kube/conditions';
import { backdate, forMachines, minutesAgo, type IncidentCluster } from './incident-cluster';

/** The real controller writes a step's clock twice, and the second time can undo a backdating. */
const SETTLE_MS = 3_000;

/** Waits until a deletion reports `words`, and makes it `minutes` old. */
async function holdFor(
  cluster: IncidentCluster,
  group: string,
  words: string,
  minutes: number,
): Promise<void> {
  const held = (machine: Machine): boolean => !!conditionOf(machine, 'Deleting')?.message?.includes(words);
  const hasRecentClock = ({ status }: Machine): boolean =>
    Object.values(status?.deletion ?? {}).some((time) => String(time) > minutesAgo(minutes));
  const machine = (): Promise<Machine> => cluster.waitForObject('Machine', group, held);
  do {
    await backdate(cluster.store, await machine(), minutes);
    await sleep(SETTLE_MS);
  } while (hasRecentClock(await machine()));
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
  await holdFor(cluster, 'databases', 'needs 1 healthy', 40);
}

export async function finalizer(cluster: IncidentCluster): Promise<void> {
  const [machine] = await cluster.addReadyGroup('queue', 1);
  await cluster.runPod(machine, { name: 'broker', finalizers: ['queue.corp.example/flush'] });
  await cluster.scaleDownRemoving('queue', machine, 0);
  await holdFor(cluster, 'queue', 'deletionTimestamp set', 25);
}

export async function unfinishedPod(cluster: IncidentCluster): Promise<void> {
  const [machine] = await cluster.addReadyGroup('batch', 1);
  await cluster.runPod(machine, {
    name: 'nightly-export',
    labels: { 'cluster.x-k8s.io/drain': 'wait-completed' },
  });
  await cluster.scaleDownRemoving('batch', machine, 0);
  await holdFor(cluster, 'batch', 'waiting for completion', 180);
}

export async function volume(cluster: IncidentCluster): Promise<void> {
  const [machine] = await cluster.addReadyGroup('storage', 1);
  const volumesAttached = [{ name: 'kubernetes.io/csi/csi.vsphere.vmware.com^5f0c81d2', devicePath: '' }];
  await cluster.workload.client.request('PATCH', `/api/v1/nodes/${machine.metadata.name}/status`, {
    status: { volumesAttached },
  });
  await cluster.scaleDownRemoving('storage', machine, 0);
  await holdFor(cluster, 'storage', 'volumes to be detached', 18);
}

export async function hook(cluster: IncidentCluster): Promise<void> {
  const annotations = { [`${PRE_DRAIN_HOOK}/snapshot-disks`]: 'backup-operator' };
  const [machine] = await cluster.addReadyGroup('backup', 1, forMachines({ metadata: { annotations } }));
  await cluster.scaleDownRemoving('backup', machine, 0);
  await holdFor(cluster, 'backup', 'hooks', 55);
}
