/** What any control plane offers, by Cluster API's contract. Its own API version does not tell which contract it follows. */
import { valueAt, withValue, type Path } from '@/lib/base/path';
import { KUBEADM_CONTROL_PLANE, type ApiVersion } from '@/lib/capi/api';
import { infrastructureRefOf, TEMPLATE_REFERENCES, type Group } from '@/lib/capi/group';
import type { KubeObject } from '@/lib/kube/object';
import { schemaAt, type Schema } from '@/lib/kube/schema';

/** A field below `spec`, and the contract whose spelling its value has. */
export interface ContractField {
  path: Path;
  contract: ApiVersion;
}

/** Dotted paths below `spec`: one for both contracts, or v1beta2's and then v1beta1's. */
export type ContractPaths = string | [v1beta2: string, v1beta1: string];

export const RESTART_TIME: ContractPaths = ['rollout.after', 'rolloutAfter'];

/** Where a control plane keeps a setting: the path that it uses, else the one that its schema declares. */
export function contractField(
  paths: ContractPaths,
  object: KubeObject | undefined,
  schema?: Schema,
): ContractField | undefined {
  const fields = [paths].flat().map((dotted, index): ContractField => ({
    path: dotted.split('.'),
    contract: index ? 'v1beta1' : 'v1beta2',
  }));
  // A schema that accepts any field is no evidence that the provider reads this one.
  const isDeclared = ({ path }: ContractField): boolean => {
    const field = schemaAt(schema, ['spec', ...path]);
    return !!(field?.type ?? field?.anyOf ?? field?.['x-kubernetes-int-or-string']);
  };
  return (
    fields.find(({ path }) => valueAt(object, ['spec', ...path]) !== undefined) ?? fields.find(isDeclared)
  );
}

/** A hosted or managed control plane runs as pods or as a cloud's service, and has no machines of its own. */
export function isHosted(group: Group): boolean {
  const { role, kind, object } = group;
  return (
    role === 'control-plane' && kind !== KUBEADM_CONTROL_PLANE.kind && !!object && !infrastructureRefOf(group)
  );
}

/** Where kubeadm, RKE2 and k0s name a data store outside their machines. The contract has no field for it. */
const EXTERNAL_STORES: Path[] = [
  ['kubeadmConfigSpec', 'clusterConfiguration', 'etcd', 'external'],
  ['serverConfig', 'externalDatastoreSecret'],
  ['k0sConfigSpec', 'k0s', 'spec', 'storage', 'kine'],
  ['k0sConfigSpec', 'k0s', 'spec', 'storage', 'etcd', 'externalCluster'],
];

/** Whether the control plane's machines are the members of etcd, so that their count must be odd. */
export function hostsEtcd(group: Group): boolean {
  const { role, object, home } = group;
  if (role !== 'control-plane') return false;
  if (!object) return !home.classPart || !!valueAt(home.classPart, ['machineInfrastructure']);
  const isExternal =
    valueAt(object, ['status', 'externalManagedControlPlane']) === true ||
    EXTERNAL_STORES.some((path) => valueAt(object, ['spec', ...path]));
  return !isHosted(group) && !isExternal;
}

const KNOWN_FIELDS = [
  'replicas',
  'version',
  'machineTemplate',
  'rollout',
  'rolloutAfter',
  'rolloutStrategy',
  'remediation',
  'remediationStrategy',
];

/** The control plane without the fields whose effect on its machines is known. Any other may replace them. */
export function withoutKnownFields(object: KubeObject): KubeObject {
  const paths = [...KNOWN_FIELDS.map((field) => ['spec', field]), ...TEMPLATE_REFERENCES];
  return paths.reduce((rest, path) => withValue(rest, path, undefined), object);
}
