// Machines that do not come.
import semver from 'semver';
import { SIMULATE } from '@/sandbox/annotations';
import { PAUSED } from '@/sandbox/api/names';
import type { CapiObject, Machine } from '@/sandbox/api/types';
import { conditionOf, isFalse, isTrue } from '@/sandbox/kube/conditions';
import { backdate, forMachines, type IncidentCluster } from './incident-cluster';
import { SMALL } from '@/sandbox/seed/shapes';
import { template, VERSION, vsphereMachine } from '@/sandbox/seed/templates';

const isBlocked = (object: CapiObject): boolean =>
  !!conditionOf(object, 'ScalingUp')?.message?.includes('blocked');

export async function providerError(cluster: IncidentCluster): Promise<void> {
  const { store, shape } = cluster;
  await cluster.addReadyGroup('web', 3);
  const metadata = { name: `${shape.name}-web-16gi`, namespace: shape.namespace };
  await store.create(
    template('VSphereMachineTemplate', metadata, vsphereMachine({ ...SMALL, memoryMiB: 16_384 })),
  );
  await cluster.editGroup(
    'web',
    forMachines({
      metadata: { annotations: { [SIMULATE.provisionError]: 'no host has 16Gi free' } },
      spec: { infrastructureRef: { name: metadata.name } },
    }),
  );
  await backdate(
    store,
    await cluster.waitForObject('VSphereMachine', 'web', (vm) => isFalse(vm, 'Ready')),
    2 * 24 * 60,
  );
}

export async function neverJoins(cluster: IncidentCluster): Promise<void> {
  await cluster.addGroup(
    'edge',
    1,
    forMachines({ metadata: { annotations: { [SIMULATE.hold]: 'joining' } } }),
  );
  const isCreated = (machine: Machine): boolean =>
    !!machine.spec.providerID && isTrue(machine, 'InfrastructureReady');
  await backdate(cluster.store, await cluster.waitForObject('Machine', 'edge', isCreated), 35);
}

export async function missingTemplate(cluster: IncidentCluster): Promise<void> {
  const infrastructureRef = { name: `${cluster.shape.name}-reports-v2` };
  await cluster.addGroup('reports', 2, forMachines({ spec: { infrastructureRef } }));
  await backdate(cluster.store, await cluster.waitForObject('MachineDeployment', 'reports', isBlocked), 70);
}

export async function preflight(cluster: IncidentCluster): Promise<void> {
  await cluster.addGroup(
    'legacy',
    1,
    forMachines({ spec: { version: `v1.${semver.minor(VERSION) - 1}.5` } }),
  );
  await backdate(cluster.store, await cluster.waitForObject('MachineSet', 'legacy', isBlocked), 300);
}

export async function pause(cluster: IncidentCluster): Promise<void> {
  await cluster.addGroup('search', 0);
  await cluster.editGroup('search', { metadata: { annotations: { [PAUSED]: '' } }, spec: { replicas: 2 } });
  await backdate(
    cluster.store,
    await cluster.waitForObject('MachineDeployment', 'search', (group) => isTrue(group, 'Paused')),
    26 * 60,
  );
}

/** A readiness gate that nothing reports on, which no rule of the console explains. */
export async function unexplained(cluster: IncidentCluster): Promise<void> {
  await cluster.addGroup(
    'lab',
    1,
    forMachines({ spec: { readinessGates: [{ conditionType: 'Benchmarked' }] } }),
  );
  await backdate(
    cluster.store,
    await cluster.waitForObject('Machine', 'lab', (machine) => isTrue(machine, 'NodeHealthy')),
    45,
  );
}
