import type { Cluster } from '@/sandbox/api/cluster';
import { CLUSTER_NAME, DEPLOYMENT_NAME } from '@/sandbox/api/names';
import type {
  KubeadmControlPlane,
  MachineDeployment,
  MachineHealthCheck,
  Reference,
} from '@/sandbox/api/types';
import { referenceTo } from '@/sandbox/capi/machine-factory';
import { type JsonObject, mergeInto } from '@/sandbox/kube/json';
import type { Metadata } from '@/sandbox/kube/object';
import type { Draft, Store } from '@/sandbox/kube/store';
import { annotationsOf, type ClusterShape, roleLabel, type WorkerShape } from '@/sandbox/seed/shapes';
import * as t from '@/sandbox/seed/templates';

function named({ name: clusterName, namespace }: ClusterShape, name: string): Metadata {
  return { name, namespace, labels: { [CLUSTER_NAME]: clusterName } };
}

async function createTemplate(
  store: Store,
  shape: ClusterShape,
  kind: string,
  group: string,
  spec: JsonObject,
): Promise<Reference> {
  return referenceTo(await store.create(t.template(kind, named(shape, `${shape.name}-${group}`), spec)));
}

function machineTemplate(store: Store, shape: ClusterShape, group: string, size: t.Size): Promise<Reference> {
  return createTemplate(store, shape, 'VSphereMachineTemplate', group, t.vsphereMachine(size));
}

/** `patch` is merged into the MachineDeployment. */
export async function seedWorkers(
  store: Store,
  shape: ClusterShape,
  workers: WorkerShape,
  patch: object = {},
): Promise<void> {
  const { name, replicas, size, role, healthCheck } = workers;
  const clusterName = shape.name;
  const infrastructureRef = await machineTemplate(store, shape, name, size);
  const configRef = await createTemplate(store, shape, 'KubeadmConfigTemplate', name, t.WORKER_BOOTSTRAP);
  const deployment: Draft<MachineDeployment> = {
    kind: 'MachineDeployment',
    metadata: { ...named(shape, name), annotations: annotationsOf(workers) },
    spec: {
      clusterName,
      replicas,
      selector: {},
      template: {
        metadata: { labels: { [roleLabel(role)]: '' } },
        spec: { clusterName, version: t.VERSION, infrastructureRef, bootstrap: { configRef } },
      },
    },
  };
  await store.create(mergeInto(deployment, patch) as Draft);
  if (!healthCheck) return;
  await store.create<MachineHealthCheck>({
    kind: 'MachineHealthCheck',
    metadata: named(shape, name),
    spec: { clusterName, selector: { matchLabels: { [DEPLOYMENT_NAME]: name } }, ...t.HEALTH_CHECK },
  });
}

/** A cluster whose groups are written out one by one, without a ClusterClass. */
export async function seedPlainCluster(
  store: Store,
  shape: ClusterShape,
  common: Cluster['spec'],
): Promise<void> {
  const clusterName = shape.name;
  const infrastructure = await store.create({
    kind: 'VSphereCluster',
    metadata: named(shape, clusterName),
    spec: { server: t.VCENTER, controlPlaneEndpoint: common?.controlPlaneEndpoint },
  });
  const plane = await store.create<KubeadmControlPlane>({
    kind: 'KubeadmControlPlane',
    metadata: named(shape, `${clusterName}-control-plane`),
    spec: {
      replicas: shape.controlPlane.replicas,
      version: t.VERSION,
      kubeadmConfigSpec: t.CONTROL_PLANE_BOOTSTRAP,
      machineTemplate: {
        spec: {
          infrastructureRef: await machineTemplate(store, shape, 'control-plane', shape.controlPlane.size),
        },
      },
    },
  });
  await store.create<Cluster>({
    kind: 'Cluster',
    metadata: named(shape, clusterName),
    spec: { ...common, infrastructureRef: referenceTo(infrastructure), controlPlaneRef: referenceTo(plane) },
  });

  for (const workers of shape.workers) await seedWorkers(store, shape, workers);
}
