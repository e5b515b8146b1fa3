import type { Cluster, FailureDomain } from '@/sandbox/api/cluster';
import { CLUSTER_NAME, CONTROL_PLANE } from '@/sandbox/api/names';
import * as api from '@/sandbox/api/types';
import { failureDomains } from '@/sandbox/api/v1beta1';
import { countMachines, summarise } from '@/sandbox/capi/group-status';
import { bullets, labelled } from '@/sandbox/capi/messages';
import { addOwner, v1beta1Condition, type Reconciler, reportStatus } from '@/sandbox/capi/reconciler';
import { activity, type Condition, condition, conditionOf, isFalse, isTrue } from '@/sandbox/kube/conditions';
import { isObject } from '@/sandbox/kube/json';
import { controlledBy, type KubeObject, labelOf } from '@/sandbox/kube/object';
import type { Store } from '@/sandbox/kube/store';

const messagesOf = (groups: api.CapiObject[], type: string): string =>
  bullets(
    groups.map((group) =>
      labelled(`${group.kind} ${group.metadata.name}`, conditionOf(group, type)?.message),
    ),
  );

function availability(type: string, unavailable: api.CapiObject[]): Condition {
  const available = unavailable.length === 0;
  return condition(
    type,
    available,
    available ? 'Available' : 'NotAvailable',
    messagesOf(unavailable, 'Available'),
  );
}

async function adopt(store: Store, cluster: Cluster, part: KubeObject): Promise<void> {
  const withLabel = await store.update(part, ({ metadata }) => {
    metadata.labels = { ...metadata.labels, [CLUSTER_NAME]: cluster.metadata.name };
  });
  await addOwner(store, withLabel, controlledBy(cluster));
}

function domainsOf(infrastructure: api.Infrastructure | undefined): FailureDomain[] | undefined {
  const domains = infrastructure?.status?.failureDomains;
  return isObject(domains)
    ? failureDomains.up(domains as Record<string, object>)
    : (domains as FailureDomain[]);
}

export const clusterReconciler: Reconciler<Cluster> = {
  kind: 'Cluster',
  wakesOn: ['Machine', 'MachineDeployment', 'KubeadmControlPlane', 'Cluster'],
  async reconcile(cluster, { store }) {
    const infrastructure = store.resolve<api.Infrastructure>(cluster, cluster.spec?.infrastructureRef);
    const plane = store.resolve<api.KubeadmControlPlane>(cluster, cluster.spec?.controlPlaneRef);
    if (!infrastructure || !plane) return;
    for (const part of [infrastructure, plane]) await adopt(store, cluster, part);

    const own = <T extends api.Machine | api.MachineDeployment>(kind: string): T[] =>
      store
        .list<T>(kind, cluster.metadata.namespace)
        .filter(({ spec }) => spec.clusterName === cluster.metadata.name);
    const deployments = own<api.MachineDeployment>('MachineDeployment');
    const machines = own<api.Machine>('Machine');
    const members = machines.filter((machine) => labelOf(machine, CONTROL_PLANE) !== undefined);
    const workers = machines.filter((machine) => labelOf(machine, CONTROL_PLANE) === undefined);
    const groups = [plane, ...deployments];

    const provisioned = api.isProvisioned(infrastructure);
    const initialized = plane.status?.initialization?.controlPlaneInitialized ?? false;
    const planeDown = isTrue(plane, 'Available') ? [] : [plane];
    const workersDown = deployments.filter((deployment) => isFalse(deployment, 'Available'));
    const planeAvailable = availability('ControlPlaneAvailable', planeDown);
    const milestones = [
      condition('InfrastructureReady', provisioned, provisioned ? 'Ready' : 'NotReady'),
      condition('ControlPlaneInitialized', initialized, initialized ? 'Initialized' : 'NotInitialized'),
    ];

    await reportStatus(store, cluster, {
      phase: provisioned ? 'Provisioned' : 'Provisioning',
      initialization: { infrastructureProvisioned: provisioned, controlPlaneInitialized: initialized },
      failureDomains: domainsOf(infrastructure),
      controlPlane: { desiredReplicas: plane.spec.replicas, ...countMachines(members) },
      workers: {
        desiredReplicas: deployments.reduce((total, { spec }) => total + (spec.replicas ?? 0), 0),
        ...countMachines(workers),
      },
      conditions: [
        availability('Available', [...planeDown, ...workersDown]),
        condition('RemoteConnectionProbe', true, 'ProbeSucceeded'),
        ...milestones,
        planeAvailable,
        availability('WorkersAvailable', workersDown),
        ...['RollingOut', 'Remediating', 'ScalingDown', 'ScalingUp'].map((type) => {
          const busy = groups.filter((group) => isTrue(group, type));
          return activity(type, busy.length > 0, messagesOf(busy, type));
        }),
        ...(['Ready', 'UpToDate'] as const).flatMap((type) => [
          summarise('ControlPlaneMachines', type, members),
          summarise('WorkerMachines', type, workers),
        ]),
        activity('Deleting', false),
      ],
      legacyConditions: [
        ...['Ready', 'ControlPlaneReady'].map((type) => ({ ...planeAvailable, type })),
        ...milestones,
      ].map((each) => v1beta1Condition(each)),
    });
  },
};
