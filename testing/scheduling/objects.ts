// What the scheduler reads, as objects that an API server accepts, and the model that is made of them.
import { toClaim } from '@/lib/kube/claim';
import { toNamespace } from '@/lib/kube/namespace';
import { toNode } from '@/lib/kube/node';
import type { KubeObject, StringMap } from '@/lib/kube/object';
import { toPod } from '@/lib/kube/pod';
import { toCsiDriver, toCsiNode, toStorageCapacity, toStorageClass } from '@/lib/kube/storage';
import { toVolume } from '@/lib/kube/volume';
import { ClusterState } from '@/lib/scheduling/cluster-state';
import { Scheduler } from '@/lib/scheduling/scheduler';
import type { Json, Stored } from '@/testing/admin-client';

export const HOSTNAME = 'kubernetes.io/hostname';
export const ZONE = 'topology.kubernetes.io/zone';
export const DRIVER = 'disk.example.com';
export const NO_PROVISIONER = 'kubernetes.io/no-provisioner';

export const object = (apiVersion: string, kind: string, metadata: Json, rest: Json = {}): Stored => ({
  apiVersion,
  kind,
  metadata,
  ...rest,
});

export const namespace = (name: string, labels: StringMap = {}) =>
  object('v1', 'Namespace', { name, labels: { ...labels, 'kubernetes.io/metadata.name': name } });

export function node(name: string, labels: StringMap = {}, { cpu = '4', ...spec }: Json = {}) {
  const allocatable = { cpu, memory: '16Gi', pods: '110' };
  const status = { capacity: allocatable, allocatable, conditions: [{ type: 'Ready', status: 'True' }] };
  return object('v1', 'Node', { name, labels: { [HOSTNAME]: name, ...labels } }, { spec, status });
}

/** `claims` are names of claims. What is not named here goes into the spec. */
export function pod(name: string, fields: Json = {}) {
  const { namespace = 'shop', labels, metadata, status, cpu, claims = [], volumes = [], ...spec } = fields;
  const containers = [{ name: 'app', image: 'app:1', resources: { requests: { cpu } } }];
  const claimed = claims.map((claimName: string, index: number) => ({
    name: `volume-${index}`,
    persistentVolumeClaim: { claimName },
  }));
  return object(
    'v1',
    'Pod',
    { name, namespace, labels, ...metadata },
    { spec: { containers, volumes: [...claimed, ...volumes], ...spec }, status },
  );
}

const required = (terms: Json[]) => ({ requiredDuringSchedulingIgnoredDuringExecution: terms });
export const near = (...terms: Json[]) => ({ affinity: { podAffinity: required(terms) } });
export const apart = (...terms: Json[]) => ({ affinity: { podAntiAffinity: required(terms) } });

export const term = (topologyKey: string, matchLabels: StringMap, rest: Json = {}) => ({
  topologyKey,
  labelSelector: { matchLabels },
  ...rest,
});

export const spread = (...constraints: Json[]) => ({
  topologySpreadConstraints: constraints.map((each) => ({
    maxSkew: 1,
    whenUnsatisfiable: 'DoNotSchedule',
    ...each,
  })),
});

export const claimSpec = ({ size = '1Gi', ...spec }: Json = {}) => ({
  accessModes: ['ReadWriteOnce'],
  resources: { requests: { storage: size } },
  ...spec,
});

export const claim = (name: string, { metadata, status, ...spec }: Json = {}) =>
  object(
    'v1',
    'PersistentVolumeClaim',
    { name, namespace: 'shop', uid: name, ...metadata },
    { spec: claimSpec(spec), status },
  );

export const ephemeral = (spec: Json) => ({
  volumes: [{ name: 'scratch', ephemeral: { volumeClaimTemplate: { spec: claimSpec(spec) } } }],
});

/** `on` holds the labels of the nodes that can reach it. */
export function volume(name: string, { size = '1Gi', on, labels, phase = 'Available', ...spec }: Json = {}) {
  const matchExpressions = Object.entries(on ?? {}).map(([key, value]) => ({
    key,
    operator: 'In',
    values: [value].flat(),
  }));
  const whole = {
    accessModes: ['ReadWriteOnce'],
    capacity: { storage: size },
    csi: { driver: DRIVER, volumeHandle: name },
    nodeAffinity: on && { required: { nodeSelectorTerms: [{ matchExpressions }] } },
    ...spec,
  };
  return object('v1', 'PersistentVolume', { name, labels }, { spec: whole, status: { phase } });
}

/** A claim and its volume, both of that name. */
export function bound(name: string, { accessModes = ['ReadWriteOnce'], ...fields }: Json = {}) {
  const metadata = { annotations: { 'pv.kubernetes.io/bind-completed': 'yes' } };
  return [
    claim(name, { accessModes, volumeName: name, metadata, status: { phase: 'Bound' } }),
    volume(name, { accessModes, claimRef: { namespace: 'shop', name }, phase: 'Bound', ...fields }),
  ];
}

const ofStorage = (kind: string, metadata: Json, rest: Json) =>
  object('storage.k8s.io/v1', kind, metadata, rest);

export const storageClass = (name: string, { zones, metadata, ...rest }: Json = {}) =>
  ofStorage(
    'StorageClass',
    { name, ...metadata },
    {
      provisioner: DRIVER,
      volumeBindingMode: 'WaitForFirstConsumer',
      allowedTopologies: zones && [{ matchLabelExpressions: [{ key: ZONE, values: zones }] }],
      ...rest,
    },
  );

export function csiNode(name: string, count?: number, drivers = [DRIVER]) {
  const allocatable = count === undefined ? undefined : { count };
  const spec = {
    drivers: drivers.map((each) => ({ name: each, nodeID: name, topologyKeys: [ZONE], allocatable })),
  };
  return ofStorage('CSINode', { name }, { spec });
}

export const trackingDriver = (name: string) =>
  ofStorage('CSIDriver', { name }, { spec: { storageCapacity: true } });

export const storageCapacity = (name: string, storageClassName: string, matchLabels: StringMap, rest: Json) =>
  ofStorage(
    'CSIStorageCapacity',
    { name, namespace: 'shop' },
    { storageClassName, nodeTopology: { matchLabels }, ...rest },
  );

export function schedulerOf(objects: KubeObject[]) {
  const all = <Item>(kind: string, project: (object: KubeObject) => Item) =>
    objects.filter((each) => each.kind === kind).map(project);
  const pods = all('Pod', toPod);
  const storage = {
    claims: all('PersistentVolumeClaim', toClaim),
    volumes: all('PersistentVolume', toVolume),
    classes: all('StorageClass', toStorageClass),
    csiNodes: all('CSINode', toCsiNode),
    csiDrivers: all('CSIDriver', toCsiDriver),
    capacities: all('CSIStorageCapacity', toStorageCapacity),
  };
  const namespaces = all('Namespace', toNamespace);
  const podsOn = (name: string) => pods.filter((each) => each.node === name);
  return new Scheduler(ClusterState.of({ nodes: all('Node', toNode), podsOn, storage, namespaces }));
}
