/** Makes and removes the groups of a case, written out or in the cluster's topology. */
import { SIMULATE } from '@/sandbox/annotations';
import type { WorkerEntry } from '@/sandbox/api/cluster';
import { defineCrd, GROUPS } from '@/sandbox/crds/define';
import { openObject } from '@/sandbox/crds/schema';
import { valueAt } from '@/sandbox/kube/json';
import { VERSION, vsphereMachine } from '@/sandbox/seed/templates';
import { waitFor } from '@/sandbox/wait';
import type { Stored } from '@/testing/admin-client';
import { HOME } from '@/testing/apps';
import {
  type Case,
  caseNameIn,
  type GroupCase,
  rackKeyOf,
  TAINT_KEY,
  TIER,
} from '@/bench/foresight/cases/case';
import { MEMORY_MIB } from '@/bench/foresight/cases/generate';
import { CORE, type World } from '@/bench/foresight/world';
import { classPartsOf, variableOf, variableValueOf } from './cluster-class';

export const UNKNOWN_PROVIDER_CRDS = ['AcmeMachine', 'AcmeMachineTemplate'].map((kind) =>
  defineCrd({
    group: GROUPS.infrastructure,
    kind,
    version: 'v1beta2',
    spec: openObject('Whatever it likes.'),
  }),
);

function templatesOf({ name, cpus, attachLimit, unknownProvider }: GroupCase): [Stored, Stored] {
  const template = (group: string, kind: string, spec: object): Stored => ({
    apiVersion: `${group}/v1beta2`,
    kind,
    metadata: { name },
    spec: { template: { spec } },
  });
  const kubeletExtraArgs = attachLimit && [
    { name: 'node-labels', value: `${SIMULATE.attachLimit}=${attachLimit}` },
  ];
  const nodeRegistration = { name: '{{ local_hostname }}', kubeletExtraArgs };
  return [
    unknownProvider
      ? template(GROUPS.infrastructure, 'AcmeMachineTemplate', { cores: cpus, ram: MEMORY_MIB })
      : template(
          GROUPS.infrastructure,
          'VSphereMachineTemplate',
          vsphereMachine({ numCPUs: cpus, memoryMiB: MEMORY_MIB, diskGiB: 40 }),
        ),
    template(GROUPS.bootstrap, 'KubeadmConfigTemplate', { joinConfiguration: { nodeRegistration } }),
  ];
}

/** In the shape of a topology's entry. */
function settingsOf(caseName: string, group: GroupCase): WorkerEntry {
  const { name, replicas, zone, tier, tainted, strategy, deleteOrder, drainTimeoutSeconds } = group;
  return {
    name,
    class: name,
    replicas,
    failureDomain: zone,
    metadata: { labels: { [HOME]: caseName, [TIER]: tier, [rackKeyOf(caseName)]: name } },
    rollout: { strategy },
    deletion: { order: deleteOrder, nodeDrainTimeoutSeconds: drainTimeoutSeconds },
    taints: tainted ? [{ key: TAINT_KEY, effect: 'NoSchedule', propagation: 'Always' }] : undefined,
  };
}

function deploymentOf(clusterName: string, caseName: string, group: GroupCase): Stored {
  const { name, replicas, failureDomain, metadata, rollout, deletion, taints } = settingsOf(caseName, group);
  const [infrastructureRef, configRef] = templatesOf(group).map(({ apiVersion, kind }) => ({
    apiGroup: apiVersion.split('/')[0],
    kind,
    name,
  }));
  const { order, nodeDrainTimeoutSeconds } = deletion ?? {};
  const spec = {
    clusterName,
    version: VERSION,
    failureDomain,
    taints,
    infrastructureRef,
    bootstrap: { configRef },
    deletion: nodeDrainTimeoutSeconds && { nodeDrainTimeoutSeconds },
  };
  return {
    apiVersion: CORE,
    kind: 'MachineDeployment',
    metadata: { name },
    spec: { clusterName, replicas, selector: {}, rollout, deletion: { order }, template: { metadata, spec } },
  };
}

/** A webhook refuses the edit until the controllers have caught up with the one before it. */
function editShared(
  world: World,
  kind: string,
  operationsFor: (object: Stored) => object[],
): Promise<unknown> {
  const edit = (): Promise<Stored> => {
    const object = world.only(kind);
    return world.management.patch(CORE, kind, object.metadata.name, operationsFor(object));
  };
  return world.alone(() => waitFor(`an edit of the ${kind}`, edit, 1000));
}

const appending = (parts: Record<string, object[]>): object[] =>
  Object.entries(parts).flatMap(([path, values]) =>
    values.map((value) => ({ op: 'add', path: `${path}/-`, value })),
  );

function removing(object: Stored, paths: string[], caseName: string): object[] {
  return paths.flatMap((path) =>
    (valueAt(object, path.slice(1).replaceAll('/', '.')) as { name?: string; class?: string }[])
      .flatMap((value, index) => {
        const name = value.name ?? value.class ?? '';
        if (caseNameIn(name) !== caseName && name !== variableOf(caseName)) return [];
        const at = `${path}/${index}`;
        return [
          [
            { op: 'test', path: at, value },
            { op: 'remove', path: at },
          ],
        ];
      })
      .reverse()
      .flat(),
  );
}

const topologyPartsOf = (testCase: Case): Record<string, object[]> => ({
  '/spec/topology/variables': [variableValueOf(testCase)],
  '/spec/topology/workers/machineDeployments': testCase.groups.map((group) =>
    settingsOf(testCase.name, group),
  ),
});

export async function createGroups(world: World, testCase: Case): Promise<void> {
  const { name, groups, fromClass } = testCase;
  const deployments = fromClass ? [] : groups.map((group) => deploymentOf(world.cluster.name, name, group));
  for (const object of [...groups.flatMap(templatesOf), ...deployments])
    await world.management.create(object);
  if (!fromClass) return;
  await editShared(world, 'ClusterClass', () => appending(classPartsOf(testCase)));
  await editShared(world, 'Cluster', () => appending(topologyPartsOf(testCase)));
}

/** It does not wait for the machines to go. */
export async function removeGroups(world: World, testCase: Case): Promise<void> {
  const { name, groups, fromClass } = testCase;
  if (fromClass) {
    await editShared(world, 'Cluster', (cluster) =>
      removing(cluster, Object.keys(topologyPartsOf(testCase)), name),
    );
    await editShared(world, 'ClusterClass', (found) =>
      removing(found, Object.keys(classPartsOf(testCase)), name),
    );
  } else for (const group of groups) await world.management.delete(CORE, 'MachineDeployment', group.name);
}
