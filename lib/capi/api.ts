/** Cluster API's kinds and well-known keys, and the differences between its two API versions. */
import { conditionsAt, type Condition } from '@/lib/kube/conditions';
import { splitApiVersion, type GroupKind, type KubeObject, type ObjectRef } from '@/lib/kube/object';
import { numberAt, stringAt, valueAt, type Fields, type Path } from '@/lib/base/path';

export type ApiVersion = 'v1beta1' | 'v1beta2';

export const CORE_GROUP = 'cluster.x-k8s.io';
export const CONTROL_PLANE_GROUP = `controlplane.${CORE_GROUP}`;
export const BOOTSTRAP_GROUP = `bootstrap.${CORE_GROUP}`;
export const INFRASTRUCTURE_GROUP = `infrastructure.${CORE_GROUP}`;

export const CLUSTER: GroupKind = { group: CORE_GROUP, kind: 'Cluster' };
export const CLUSTER_CLASS: GroupKind = { group: CORE_GROUP, kind: 'ClusterClass' };
export const MACHINE: GroupKind = { group: CORE_GROUP, kind: 'Machine' };
export const MACHINE_SET: GroupKind = { group: CORE_GROUP, kind: 'MachineSet' };
export const MACHINE_DEPLOYMENT: GroupKind = { group: CORE_GROUP, kind: 'MachineDeployment' };
export const MACHINE_POOL: GroupKind = { group: CORE_GROUP, kind: 'MachinePool' };
export const MACHINE_HEALTH_CHECK: GroupKind = { group: CORE_GROUP, kind: 'MachineHealthCheck' };
export const KUBEADM_CONFIG_TEMPLATE: GroupKind = {
  group: BOOTSTRAP_GROUP,
  kind: 'KubeadmConfigTemplate',
};
export const KUBEADM_CONTROL_PLANE: GroupKind = { group: CONTROL_PLANE_GROUP, kind: 'KubeadmControlPlane' };

export const LABEL = {
  cluster: `${CORE_GROUP}/cluster-name`,
  deployment: `${CORE_GROUP}/deployment-name`,
  pool: `${CORE_GROUP}/pool-name`,
  controlPlane: `${CORE_GROUP}/control-plane`,
  controlPlaneName: `${CORE_GROUP}/control-plane-name`,
  topologyOwned: `topology.${CORE_GROUP}/owned`,
  topologyDeployment: `topology.${CORE_GROUP}/deployment-name`,
  topologyPool: `topology.${CORE_GROUP}/pool-name`,
} as const;

export const ANNOTATION = {
  paused: `${CORE_GROUP}/paused`,
  deleteMachine: `${CORE_GROUP}/delete-machine`,
  remediateMachine: `${CORE_GROUP}/remediate-machine`,
  replicasManagedBy: `${CORE_GROUP}/replicas-managed-by`,
  autoscalerMin: `${CORE_GROUP}/cluster-api-autoscaler-node-group-min-size`,
  autoscalerMax: `${CORE_GROUP}/cluster-api-autoscaler-node-group-max-size`,
} as const;

export function apiVersionOf(object: KubeObject): ApiVersion {
  return object.apiVersion.endsWith('/v1beta1') ? 'v1beta1' : 'v1beta2';
}

export function isKind(object: KubeObject, { group, kind }: GroupKind): boolean {
  return object.kind === kind && splitApiVersion(object.apiVersion).group === group;
}

export function findObject(objects: KubeObject[], ref: ObjectRef | undefined): KubeObject | undefined {
  if (!ref) return undefined;
  return objects.find(
    (object) =>
      object.metadata.name === ref.name && object.metadata.namespace === ref.namespace && isKind(object, ref),
  );
}

export function clusterNameOf(object: KubeObject): string | undefined {
  return stringAt(object, ['spec', 'clusterName']) ?? object.metadata.labels?.[LABEL.cluster];
}

export function isTopologyOwned(object: KubeObject): boolean {
  return object.metadata.labels?.[LABEL.topologyOwned] !== undefined;
}

/** Reads a reference in either form: `{ apiVersion, namespace }` in v1beta1, `{ apiGroup }` in v1beta2. */
export function referenceAt(object: KubeObject, path: Path): ObjectRef | undefined {
  const field = (key: string): string | undefined => stringAt(object, [...path, key]);
  const [kind, name, apiVersion] = [field('kind'), field('name'), field('apiVersion')];
  if (!kind || !name) return undefined;
  const api = apiVersion ? splitApiVersion(apiVersion) : { group: field('apiGroup') ?? '' };
  return { ...api, kind, name, namespace: field('namespace') || object.metadata.namespace };
}

export function referenceTo({ apiVersion, kind, metadata }: KubeObject, api: ApiVersion): Fields {
  const name = metadata.name;
  return api === 'v1beta1'
    ? { apiVersion, kind, name }
    : { apiGroup: splitApiVersion(apiVersion).group, kind, name };
}

/** v1beta1 keeps the newer conditions and counters under `status.v1beta2`. They come first, then the legacy ones. */
export function conditionsOf(object: KubeObject): Condition[] {
  return [...conditionsAt(object, ['status', 'v1beta2', 'conditions']), ...conditionsAt(object)];
}

export function counterOf(
  object: KubeObject,
  name: 'replicas' | 'readyReplicas' | 'upToDateReplicas',
): number | undefined {
  const legacyName = name === 'upToDateReplicas' ? 'updatedReplicas' : name;
  return (
    numberAt(object, ['status', 'v1beta2', name]) ??
    numberAt(object, ['status', name]) ??
    numberAt(object, ['status', legacyName])
  );
}

export function failureDomainsOf(cluster: KubeObject): string[] {
  const domains = valueAt(cluster, ['status', 'failureDomains']) ?? {};
  return Array.isArray(domains)
    ? domains.flatMap((domain) => stringAt(domain, ['name']) ?? [])
    : Object.keys(domains);
}

export function classRefOf(cluster: KubeObject): ObjectRef | undefined {
  const topology = valueAt(cluster, ['spec', 'topology']);
  const name = stringAt(topology, ['classRef', 'name']) ?? stringAt(topology, ['class']);
  const namespace = stringAt(topology, ['classRef', 'namespace']) ?? stringAt(topology, ['classNamespace']);
  return name ? { ...CLUSTER_CLASS, name, namespace: namespace || cluster.metadata.namespace } : undefined;
}

export function controlPlaneRefOf(cluster: KubeObject): ObjectRef | undefined {
  return referenceAt(cluster, ['spec', 'controlPlaneRef']);
}
