import type { GroupKind } from '@/lib/kube/object';
import { aws } from './definitions/aws';
import { azure } from './definitions/azure';
import { basis } from './definitions/basis';
import { cloudDirector } from './definitions/cloud-director';
import { hetzner } from './definitions/hetzner';
import { nutanix } from './definitions/nutanix';
import { openstack } from './definitions/openstack';
import { ovirt } from './definitions/ovirt';
import { proxmox } from './definitions/proxmox';
import { shturval } from './definitions/shturval';
import { vsphere } from './definitions/vsphere';
import { yandex } from './definitions/yandex';
import type { Provider } from './provider';

export const INFRASTRUCTURE_GROUP = 'infrastructure.cluster.x-k8s.io';

const PROVIDERS = [
  vsphere,
  ovirt,
  openstack,
  shturval,
  yandex,
  basis,
  cloudDirector,
  aws,
  azure,
  hetzner,
  nutanix,
  proxmox,
];
const KIND_SUFFIX = /(Managed)?(Machine(Pool)?|Cluster)(Template)?$/;
const LABEL_VALUE_LIMIT = 63;

function byKind(kind: string): Provider | undefined {
  return PROVIDERS.find(({ kindPrefix }) => kindPrefix === kind.replace(KIND_SUFFIX, ''));
}

/** The group matters: vSphere's supervisor mode has a VSphereMachineTemplate with other fields. */
export function providerOf({ group, kind }: GroupKind): Provider | undefined {
  return group === INFRASTRUCTURE_GROUP && kind.endsWith('MachineTemplate') ? byKind(kind) : undefined;
}

export function providerName(kind: string): string {
  const stem = kind.replace(KIND_SUFFIX, '');
  // In VCluster, the word Cluster is a part of the name.
  return byKind(kind)?.name ?? (stem.length > 1 ? stem : kind.replace(/Template$/, ''));
}

/** The longest name for a new template. It always fits a label value, where some providers copy it. */
export function templateNameLimit(kind: string): number {
  return byKind(kind)?.nameLimit ?? LABEL_VALUE_LIMIT;
}
