import type { Cluster, ClusterClass, PatchDefinition, Variable } from '@/sandbox/api/cluster';
import type { VersionedReference } from '@/sandbox/api/types';
import type { JsonObject } from '@/sandbox/kube/json';
import type { Store } from '@/sandbox/kube/store';
import { annotationsOf, type ClusterShape, roleLabel, SMALL } from '@/sandbox/seed/shapes';
import * as t from '@/sandbox/seed/templates';

const CLASS = 'vsphere-standard';
const WORKER_CLASS = 'worker';

const size = (description: string, minimum: number, value: number): JsonObject => ({
  type: 'integer',
  description,
  minimum,
  default: value,
});

/** Each variable, and the field of the VSphereMachineTemplate that it fills. */
const VARIABLES = [
  { name: 'numCPUs', field: 'numCPUs', schema: size('Virtual CPUs of a machine.', 2, SMALL.numCPUs) },
  {
    name: 'memoryMiB',
    field: 'memoryMiB',
    schema: size('Memory of a machine, in MiB.', 2048, SMALL.memoryMiB),
  },
  { name: 'diskGiB', field: 'diskGiB', schema: size('System disk of a machine, in GiB.', 20, SMALL.diskGiB) },
  {
    name: 'image',
    field: 'template',
    schema: { type: 'string', description: 'The VM template to clone.', minLength: 1, default: t.IMAGE },
  },
];

const patchFor = (apiVersion: string): PatchDefinition => ({
  selector: {
    apiVersion,
    kind: 'VSphereMachineTemplate',
    matchResources: { controlPlane: true, machineDeploymentClass: { names: [WORKER_CLASS] } },
  },
  jsonPatches: VARIABLES.map(({ name, field }) => ({
    op: 'add',
    path: `/spec/template/spec/${field}`,
    valueFrom: { variable: name },
  })),
});

async function seedClass(store: Store, namespace: string): Promise<void> {
  async function templated(
    kind: string,
    suffix: string,
    spec: JsonObject,
  ): Promise<{ templateRef: VersionedReference }> {
    const name = `${CLASS}-${suffix}`;
    const { apiVersion } = await store.create(t.template(kind, { name, namespace }, spec));
    return { templateRef: { apiVersion, kind, name } };
  }
  const machine = await templated('VSphereMachineTemplate', 'machine', t.vsphereMachine(SMALL));
  const kubeadmConfigSpec = t.CONTROL_PLANE_BOOTSTRAP;
  await store.create<ClusterClass>({
    kind: 'ClusterClass',
    metadata: { name: CLASS, namespace },
    spec: {
      infrastructure: await templated('VSphereClusterTemplate', 'cluster', { server: t.VCENTER }),
      controlPlane: {
        ...(await templated('KubeadmControlPlaneTemplate', 'control-plane', { kubeadmConfigSpec })),
        machineInfrastructure: machine,
      },
      workers: {
        machineDeployments: [
          {
            class: WORKER_CLASS,
            infrastructure: machine,
            bootstrap: await templated('KubeadmConfigTemplate', 'worker', t.WORKER_BOOTSTRAP),
            rollout: {
              strategy: { type: 'RollingUpdate', rollingUpdate: { maxSurge: 2, maxUnavailable: 0 } },
            },
            healthCheck: t.HEALTH_CHECK,
          },
        ],
      },
      variables: VARIABLES.map(({ name, schema }) => ({
        name,
        required: true,
        schema: { openAPIV3Schema: schema },
      })),
      patches: [{ name: 'machines', definitions: [patchFor(machine.templateRef.apiVersion)] }],
    },
  });
}

const DEFAULTS = { ...SMALL, image: t.IMAGE };

/** The values in which a size differs from the class's defaults. */
function variablesFor(wanted: t.Size): { overrides: Variable[] } | undefined {
  const overrides = Object.entries(wanted)
    .map(([name, value]: [string, unknown]) => ({ name, value }))
    .filter(({ name, value }) => value !== DEFAULTS[name as keyof t.Size]);
  return overrides.length > 0 ? { overrides } : undefined;
}

/** A cluster that the topology controller builds from a ClusterClass. */
export async function seedClassCluster(
  store: Store,
  shape: ClusterShape,
  common: Cluster['spec'],
): Promise<void> {
  const { name, namespace, controlPlane } = shape;
  await seedClass(store, namespace);
  const machineDeployments = shape.workers.map((group) => ({
    name: group.name,
    class: WORKER_CLASS,
    replicas: group.replicas,
    metadata: { labels: { [roleLabel(group.role)]: '' }, annotations: annotationsOf(group) },
    variables: variablesFor(group.size),
    healthCheck: group.healthCheck ? undefined : { enabled: false },
  }));
  const topology = {
    classRef: { name: CLASS },
    version: t.VERSION,
    controlPlane: { replicas: controlPlane.replicas, variables: variablesFor(controlPlane.size) },
    workers: { machineDeployments },
  };
  await store.create<Cluster>({
    kind: 'Cluster',
    metadata: { name, namespace },
    spec: { ...common, topology },
  });
}
