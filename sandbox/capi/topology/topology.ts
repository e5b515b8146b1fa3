import { classOf, workerClassOf, type Cluster } from '@/sandbox/api/cluster';
import { DEFER_UPGRADE, DEPLOYMENT_NAME, HOLD_UPGRADE_SEQUENCE, TOPOLOGY_ENTRY } from '@/sandbox/api/names';
import type { Machine, MachineDeployment, MachineSet } from '@/sandbox/api/types';
import { defaultVariables } from '@/sandbox/api/variables';
import { templateContentOf, referenceTo } from '@/sandbox/capi/machine-factory';
import { v1beta1Condition, type Reconciler, setConditions } from '@/sandbox/capi/reconciler';
import { Builder } from '@/sandbox/capi/topology/builder';
import { buildControlPlane } from '@/sandbox/capi/topology/control-plane';
import { buildWorkers } from '@/sandbox/capi/topology/workers';
import { ApiError } from '@/sandbox/kube/client';
import { type Condition, condition } from '@/sandbox/kube/conditions';
import { isDeleting, type KubeObject, labelOf } from '@/sandbox/kube/object';
import { matches } from '@/sandbox/kube/selector';
import { messageOf } from '@/sandbox/log';

const TYPE = 'TopologyReconciled';

export const topologyReconciler: Reconciler<Cluster> = {
  kind: 'Cluster',
  wakesOn: [
    'ClusterClass',
    'Template',
    'KubeadmControlPlane',
    'MachineDeployment',
    'MachineSet',
    'Machine',
    'MachineHealthCheck',
  ],
  async reconcile(cluster, scope) {
    const { store } = scope;
    const clusterClass = classOf(store, cluster);
    if (!cluster.spec?.topology || !clusterClass) return;
    // A class can gain a variable after its clusters were admitted. The write wakes this controller again.
    const defaulted = await store.update(
      cluster,
      ({ spec }) => spec?.topology && defaultVariables(spec.topology, clusterClass),
    );
    if (defaulted !== cluster) return;
    const report = (outcome: Condition): Promise<unknown> =>
      setConditions(store, cluster, [outcome], [v1beta1Condition(outcome)]);
    try {
      await report(await build(new Builder(scope, cluster.spec.topology, clusterClass)));
    } catch (error) {
      const isRace = error instanceof ApiError && error.code === 409;
      if (!isRace) await report(condition(TYPE, false, 'ReconcileFailed', messageOf(error)));
      throw error;
    }
  },
};

function ownedOf<T extends KubeObject>({ scope, ownLabels }: Builder, kind: string): T[] {
  return scope.store
    .list<T>(kind, scope.cluster.metadata.namespace)
    .filter((object) => matches({ matchLabels: ownLabels }, object.metadata.labels));
}

/** Cluster API works out all templates before it writes any, so one patch that fails stops everything. */
function tryPatches(builder: Builder): void {
  const { clusterClass, topology } = builder;
  const { controlPlane } = clusterClass.spec;
  for (const source of [controlPlane, controlPlane.machineInfrastructure])
    builder.render(source, { kind: 'controlPlane', entry: topology.controlPlane ?? {} });
  for (const entry of topology.workers?.machineDeployments ?? []) {
    const fromClass = workerClassOf(clusterClass, entry);
    for (const source of fromClass ? [fromClass.infrastructure, fromClass.bootstrap] : [])
      builder.render(source, { kind: 'machineDeployment', entry });
  }
}

function isUpgrading({ scope }: Builder, { metadata, spec }: MachineDeployment): boolean {
  return scope.store
    .list<Machine>('Machine', metadata.namespace)
    .some(
      (machine) =>
        labelOf(machine, DEPLOYMENT_NAME) === metadata.name &&
        machine.spec.version !== spec.template.spec.version,
    );
}

async function build(builder: Builder): Promise<Condition> {
  const { scope, topology, clusterClass } = builder;
  const { store, cluster } = scope;
  const content = templateContentOf(
    builder.render(clusterClass.spec.infrastructure, { kind: 'infrastructureCluster' }),
  );
  tryPatches(builder);
  const metadata = builder.metadata(cluster.metadata.name, content.metadata);
  const infrastructure = await builder.apply({ ...content, metadata });
  const plane = await buildControlPlane(builder);
  await store.update(cluster, (draft) => {
    draft.spec = {
      ...draft.spec,
      infrastructureRef: referenceTo(infrastructure),
      controlPlaneRef: referenceTo(plane),
    };
  });

  const deployments = ownedOf<MachineDeployment>(builder, 'MachineDeployment').filter(
    (each) => !isDeleting(each),
  );
  const upgrading = plane.status?.version !== topology.version;
  const waiting: string[] = [];
  let isHeld = false;
  let isTaken = deployments.some((each) => isUpgrading(builder, each));
  for (const entry of topology.workers?.machineDeployments ?? []) {
    const existing = deployments.find((deployment) => labelOf(deployment, TOPOLOGY_ENTRY) === entry.name);
    const annotations = entry.metadata?.annotations ?? {};
    const isBehind = !!existing && existing.spec.template.spec.version !== topology.version;
    isHeld ||= HOLD_UPGRADE_SEQUENCE in annotations;
    // Workers follow the control plane one at a time, and until then no edit of their entry is carried out.
    if (isBehind && (upgrading || isTaken || isHeld || DEFER_UPGRADE in annotations)) {
      waiting.push(entry.name);
      builder.keep(existing);
      builder.keep(store.get('MachineHealthCheck', existing.metadata.namespace, existing.metadata.name));
    } else {
      isTaken ||= isBehind;
      await buildWorkers(builder, entry, existing);
    }
  }
  await prune(builder);

  return (upgrading && plane.status?.version) || waiting.length > 0
    ? condition(TYPE, false, 'ClusterUpgrading', `Cluster is upgrading to ${topology.version}`)
    : condition(TYPE, true, 'ReconcileSucceeded');
}

/** Deletes what the topology once made and no longer describes. A template stays while machines come from it. */
async function prune(builder: Builder): Promise<void> {
  const { store } = builder.scope;
  for (const group of ['MachineDeployment', 'MachineSet'].flatMap((kind) =>
    ownedOf<MachineSet>(builder, kind),
  )) {
    const { infrastructureRef, bootstrap } = group.spec.template.spec;
    for (const reference of [infrastructureRef, bootstrap.configRef])
      builder.keep(store.resolve(group, reference));
  }
  const kinds = [
    'MachineDeployment',
    'MachineHealthCheck',
    ...store.kinds.filter((kind) => kind.endsWith('Template')),
  ];
  for (const object of kinds.flatMap((kind) => ownedOf(builder, kind))) {
    if (!builder.isWanted(object)) await store.delete(object);
  }
}
