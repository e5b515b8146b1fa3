// Machines that do not go.
import { PRE_DRAIN_HOOK } from '@/sandbox/api/names';
import type { Machine } from '@/sandbox/api/types';
import { conditionOf } from '@/sandbox/kube/conditions';
import { backdate, forMachines, type Stage } from '@/sandbox/seed/incidents/stage';

/** Waits until a deletion reports `words`, and makes it `minutes` old. */
async function holdFor(stage: Stage, group: string, words: string, minutes: number): Promise<void> {
  const held = (machine: Machine): boolean => !!conditionOf(machine, 'Deleting')?.message?.includes(words);
  await backdate(stage.store, await stage.until('Machine', group, held), minutes);
}

export async function budget(stage: Stage): Promise<void> {
  await stage.addReadyGroup('databases', 2);
  await stage.deploy('databases', { id: 'shop/db', kind: 'StatefulSet', budget: { minAvailable: 1 } });
  const { spec } = await stage.runningPod('shop', 'db-0');
  const machine = await stage.until<Machine>(
    'Machine',
    'databases',
    ({ metadata }) => metadata.name === spec.nodeName,
  );
  await stage.release('databases', machine, 1);
  await holdFor(stage, 'databases', 'needs 1 healthy', 40);
}

export async function finalizer(stage: Stage): Promise<void> {
  const [machine] = await stage.addReadyGroup('queue', 1);
  await stage.runPod(machine, { name: 'broker', finalizers: ['queue.corp.example/flush'] });
  await stage.release('queue', machine, 0);
  await holdFor(stage, 'queue', 'deletionTimestamp set', 25);
}

export async function unfinishedPod(stage: Stage): Promise<void> {
  const [machine] = await stage.addReadyGroup('batch', 1);
  await stage.runPod(machine, {
    name: 'nightly-export',
    labels: { 'cluster.x-k8s.io/drain': 'wait-completed' },
  });
  await stage.release('batch', machine, 0);
  await holdFor(stage, 'batch', 'waiting for completion', 180);
}

export async function volume(stage: Stage): Promise<void> {
  const [machine] = await stage.addReadyGroup('storage', 1);
  const volumesAttached = [{ name: 'kubernetes.io/csi/csi.vsphere.vmware.com^5f0c81d2', devicePath: '' }];
  await stage.workload.client.request('PATCH', `/api/v1/nodes/${machine.metadata.name}/status`, {
    status: { volumesAttached },
  });
  await stage.release('storage', machine, 0);
  await holdFor(stage, 'storage', 'volumes to be detached', 18);
}

export async function hook(stage: Stage): Promise<void> {
  const annotations = { [`${PRE_DRAIN_HOOK}/snapshot-disks`]: 'backup-operator' };
  const [machine] = await stage.addReadyGroup('backup', 1, forMachines({ metadata: { annotations } }));
  await stage.release('backup', machine, 0);
  await holdFor(stage, 'backup', 'hooks', 55);
}
