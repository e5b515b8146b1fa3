/** A cluster of the ClusterClass `standard`: a control plane of 3 machines, `web` with 2 and `batch` with 4. */
import { dequal as equal } from 'dequal';
import { cloneDeep, range } from 'es-toolkit';
import { findObject, LABEL, referenceTo } from '@/lib/capi/api';
import { toMachine } from '@/lib/capi/machine';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import { refOf, type KubeObject } from '@/lib/kube/object';
import type { Write } from '@/lib/plan/write';
import type { Json, Stored } from '@/testing/admin-client';
import { CLUSTER_REF, VERSION } from './groups';

const CORE = 'cluster.x-k8s.io/v1beta2';
const API_VERSIONS = {
  VSphereMachineTemplate: `infrastructure.${CORE}`,
  VSphereClusterTemplate: `infrastructure.${CORE}`,
  KubeadmConfigTemplate: `bootstrap.${CORE}`,
  KubeadmControlPlaneTemplate: `controlplane.${CORE}`,
};
type TemplateKind = keyof typeof API_VERSIONS;

const GROUPS = [
  { name: 'plane', replicas: 3, memoryMiB: 4096 },
  { name: 'web', replicas: 2, memoryMiB: 8192 },
  { name: 'batch', replicas: 4, memoryMiB: 16_384 },
];
const BOOTSTRAP = { preKubeadmCommands: ['true'] };

function object(apiVersion: string, kind: string, name: string, spec: Json, labels?: Json): Stored {
  return {
    apiVersion,
    kind,
    metadata: { name, namespace: CLUSTER_REF.namespace, uid: name, labels },
    spec: cloneDeep(spec),
  };
}

const template = (kind: TemplateKind, name: string, spec: Json): Stored =>
  object(API_VERSIONS[kind], kind, name, { template: { spec } });

const refTo = ({ apiVersion, kind, metadata }: Stored): Json => ({
  templateRef: { apiVersion, kind, name: metadata.name },
});

/** A patch that sets fields, each to a Go template or to a `valueFrom`. `target` is `plane`, `cluster` or a worker class. */
export function patch(target: string, fields: Record<string, Json>, more: Json = {}): Json {
  const { kind = 'VSphereMachineTemplate', ...rest } = more;
  const matchResources = { plane: { controlPlane: true }, cluster: { infrastructureCluster: true } }[
    target
  ] ?? {
    machineDeploymentClass: { names: [target] },
  };
  const jsonPatches = Object.entries(fields).map(([field, from]) => ({
    op: 'add',
    path: `/spec/template/spec/${field}`,
    valueFrom: typeof from === 'string' ? { template: from } : from,
  }));
  const selector = { apiVersion: API_VERSIONS[kind as TemplateKind], kind, matchResources };
  return { name: target, definitions: [{ selector, jsonPatches }], ...rest };
}

/** What a test can edit. `more` is for objects of its own. */
export interface Sources {
  cluster: Stored;
  clusterClass: Stored;
  machine: Stored;
  bootstrap: Stored;
  plane: Stored;
  more: Stored[];
}

function sources(): Sources {
  const machine = template('VSphereMachineTemplate', 'machine', {
    template: 'ubuntu',
    numCPUs: 4,
    cloneMode: 'fullClone',
    diskGiB: 40,
  });
  const bootstrap = template('KubeadmConfigTemplate', 'bootstrap', BOOTSTRAP);
  const plane = template('KubeadmControlPlaneTemplate', 'plane', { kubeadmConfigSpec: BOOTSTRAP });
  const provider = template('VSphereClusterTemplate', 'provider', {});
  const variable = (name: string, openAPIV3Schema: Json): Json => ({ name, schema: { openAPIV3Schema } });
  const clusterClass = object(CORE, 'ClusterClass', 'standard', {
    infrastructure: refTo(provider),
    controlPlane: { ...refTo(plane), machineInfrastructure: refTo(machine) },
    workers: {
      machineDeployments: ['web', 'batch'].map((name) => ({
        class: name,
        infrastructure: refTo(machine),
        bootstrap: refTo(bootstrap),
      })),
    },
    variables: [
      variable('shapes', { properties: { roles: { items: { properties: { memory: { default: 2048 } } } } } }),
      variable('disk', { type: 'integer', default: 10 }),
      variable('note', { type: 'string' }),
    ],
    patches: [
      ...GROUPS.map(({ name }, index) =>
        patch(
          name,
          { memoryMiB: { variable: `shapes.roles[${index}].memory` } },
          { enabledIf: `{{ if (index .shapes.roles ${index}).memory }}true{{ end }}` },
        ),
      ),
      patch('batch', { diskGiB: '{{ mul .disk 2 }}' }, { name: 'disk' }),
    ],
  });
  const cluster = object(CORE, 'Cluster', CLUSTER_REF.name, {
    controlPlaneRef: {
      apiGroup: 'controlplane.cluster.x-k8s.io',
      kind: 'KubeadmControlPlane',
      name: 'plane',
    },
    topology: {
      classRef: { name: 'standard' },
      version: VERSION,
      variables: [
        { name: 'shapes', value: { roles: GROUPS.map(({ memoryMiB }) => ({ memory: memoryMiB })) } },
        { name: 'disk', value: 20 },
      ],
      controlPlane: { replicas: 3 },
      workers: {
        machineDeployments: GROUPS.slice(1).map(({ name, replicas }) => ({ name, class: name, replicas })),
      },
    },
  });
  return cloneDeep({ cluster, clusterClass, machine, bootstrap, plane, more: [provider] });
}

/** What Cluster API has made of `sources`, with a default of the provider's. */
function generated({ name, replicas, memoryMiB }: (typeof GROUPS)[number]): KubeObject[] {
  const size = { numCPUs: 4, cloneMode: 'fullClone', diskGiB: 40, memoryMiB };
  const machine = template('VSphereMachineTemplate', `prod-${name}`, {
    template: 'ubuntu',
    os: 'Linux',
    ...size,
  });
  const bootstrap = template('KubeadmConfigTemplate', `prod-${name}`, BOOTSTRAP);
  const [infrastructureRef, configRef] = [machine, bootstrap].map((each) => referenceTo(each, 'v1beta2'));
  const labels = { [LABEL.topologyOwned]: '', [LABEL.topologyDeployment]: name };
  if (name === 'plane') {
    const spec = {
      replicas,
      version: VERSION,
      kubeadmConfigSpec: BOOTSTRAP,
      machineTemplate: { spec: { infrastructureRef } },
    };
    return [machine, object(`controlplane.${CORE}`, 'KubeadmControlPlane', name, spec)];
  }
  const spec = {
    clusterName: CLUSTER_REF.name,
    replicas,
    template: { spec: { version: VERSION, infrastructureRef, bootstrap: { configRef } } },
  };
  return [machine, bootstrap, object(CORE, 'MachineDeployment', `prod-${name}`, spec, labels)];
}

function machines({ name, replicas }: (typeof GROUPS)[number]): KubeObject[] {
  const labels = name === 'plane' ? { [LABEL.controlPlane]: '' } : { [LABEL.deployment]: `prod-${name}` };
  return range(replicas).map((index) => ({
    ...object(
      CORE,
      'Machine',
      `${name}-${index}`,
      { clusterName: CLUSTER_REF.name, version: VERSION },
      labels,
    ),
    status: { nodeRef: { name: `${name}-${index}` }, conditions: [{ type: 'NodeReady', status: 'True' }] },
  }));
}

export type SourceEdit = (sources: Sources) => unknown;

const listOf = ({ more, ...named }: Sources): KubeObject[] => [...Object.values(named), ...more];

/** `given` shapes the cluster as it is today, and `change` is what is reviewed. */
export function topologyChange(
  change: SourceEdit,
  given?: SourceEdit,
): { snapshot: ClusterSnapshot; writes: Write[] } {
  const old = sources();
  given?.(old);
  const next = cloneDeep(old);
  change(next);
  const writes = listOf(next).flatMap((after): Write[] => {
    const before = findObject(listOf(old), refOf(after));
    return equal(before, after) ? [] : [{ on: 'management', commits: true, origins: [], before, after }];
  });
  const objects = [...listOf(old), ...GROUPS.flatMap(generated)];
  return {
    snapshot: {
      ref: CLUSTER_REF,
      objects,
      machines: GROUPS.flatMap(machines).map(toMachine),
      schemas: {},
      unreadable: {},
    },
    writes,
  };
}
