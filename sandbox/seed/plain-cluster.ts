import type { Cluster } from '@/sandbox/api/cluster';
import { CLUSTER_NAME, DEPLOYMENT_NAME } from '@/sandbox/api/names';
import type {
  KubeadmControlPlane,
  MachineDeployment,
  MachineHealthCheck,
  Reference,
} from '@/sandbox/api/types';
import { referenceTo } from '@/sandbox/capi/machine-factory';
import type { JsonObject } from '@/sandbox/kube/json';
import type { Metadata } from '@/sandbox/kube/object';
import type { Store } from '@/sandbox/kube/store';
import { type ClusterShape, roleLabel } from '@/sandbox/seed/shapes';
import * as t from '@/sandbox/seed/templates';

/** A cluster whose groups are written out one by one, without a ClusterClass. */
export async function seedPlainCluster(
  store: Store,
  shape: ClusterShape,
  common: Cluster['spec'],
): Promise<void> {
  const { name: clusterName, namespace } = shape;
  const named = (name: string): Metadata => ({ name, namespace, labels: { [CLUSTER_NAME]: clusterName } });
  const createTemplate = async (kind: string, group: string, spec: JsonObject): Promise<Reference> =>
    referenceTo(await store.create(t.template(kind, named(`${clusterName}-${group}`), spec)));
  const machineTemplate = (group: string, size: t.Size): Promise<Reference> =>
    createTemplate('VSphereMachineTemplate', group, t.vsphereMachine(size));

  const infrastructure = await store.create({
    kind: 'VSphereCluster',
    metadata: named(clusterName),
    spec: { server: t.VCENTER, controlPlaneEndpoint: common?.controlPlaneEndpoint },
  });
  const plane = await store.create<KubeadmControlPlane>({
    kind: 'KubeadmControlPlane',
    metadata: named(`${clusterName}-control-plane`),
    spec: {
      replicas: shape.controlPlane.replicas,
      version: t.VERSION,
      kubeadmConfigSpec: t.CONTROL_PLANE_BOOTSTRAP,
      machineTemplate: {
        spec: { infrastructureRef: await machineTemplate('control-plane', shape.controlPlane.size) },
      },
    },
  });
  await store.create<Cluster>({
    kind: 'Cluster',
    metadata: named(clusterName),
    spec: { ...common, infrastructureRef: referenceTo(infrastructure), controlPlaneRef: referenceTo(plane) },
  });

  for (const { name, replicas, size, role, healthCheck } of shape.workers) {
    const infrastructureRef = await machineTemplate(name, size);
    const configRef = await createTemplate('KubeadmConfigTemplate', name, t.WORKER_BOOTSTRAP);
    await store.create<MachineDeployment>({
      kind: 'MachineDeployment',
      metadata: named(name),
      spec: {
        clusterName,
        replicas,
        selector: {},
        template: {
          metadata: { labels: { [roleLabel(role)]: '' } },
          spec: { clusterName, version: t.VERSION, infrastructureRef, bootstrap: { configRef } },
        },
      },
    });
    if (!healthCheck) continue;
    await store.create<MachineHealthCheck>({
      kind: 'MachineHealthCheck',
      metadata: named(name),
      spec: { clusterName, selector: { matchLabels: { [DEPLOYMENT_NAME]: name } }, ...t.HEALTH_CHECK },
    });
  }
}
