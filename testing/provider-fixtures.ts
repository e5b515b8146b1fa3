// A machine template of each provider: upstream's CRD where it is public, and a small one of ours where not.
import type { Fields, Path } from '@/lib/base/path';
import type { Schema } from '@/lib/kube/schema';
import { type Crd, defineCrd, GROUPS } from '@/sandbox/crds/define';
import * as s from '@/sandbox/crds/schema';
import { hasUpstream, upstreamCrds } from '@/testing/upstream';

interface ProviderFixture {
  name: string;
  kind: { group: string; version: string; kind: string };
  apiVersion: string;
  crd: Crd;
  /** The schema of `spec.template.spec`, and a valid value with the schema's defaults filled in. */
  schema: Schema;
  spec: Fields;
  /** Typing `text` into the field named `label` puts `value` at `path` of the spec. */
  edit: { label: string; text: string; path: Path; value: unknown };
}

type Sample = Pick<ProviderFixture, 'name' | 'spec' | 'edit'>;

export function specSchemaOf({ schema }: Crd['spec']['versions'][number]): Schema {
  return schema?.openAPIV3Schema.properties?.spec?.properties?.template?.properties?.spec as Schema;
}

function fixture(crd: Crd, sample: Sample): ProviderFixture {
  const { group, names, versions } = crd.spec;
  const version = versions[0];
  const kind = { group, version: version.name, kind: names.kind };
  return { ...sample, crd, kind, apiVersion: `${group}/${version.name}`, schema: specSchemaOf(version) };
}

function upstream(folder: string, sample: Sample): ProviderFixture[] {
  const crds = hasUpstream ? upstreamCrds(`providers/${folder}`) : [];
  return crds
    .filter((crd) => crd.spec.names.kind.endsWith('MachineTemplate'))
    .map((crd) => fixture(crd, sample));
}

function own(kind: string, machine: s.Schema, sample: Sample): ProviderFixture {
  const template = s.object(
    'What each machine is made from.',
    { metadata: s.openObject('Labels and annotations.'), spec: machine },
    ['spec'],
  );
  const spec = s.object('A machine template.', { template }, ['template']);
  return fixture(defineCrd({ group: GROUPS.infrastructure, kind, version: 'v1beta1', spec }), sample);
}

const ovirtMachine = s.object(
  'An oVirt VM.',
  {
    provider: s.text('The OVirtProvider.'),
    ovirtcluster: s.text('The cluster of hosts.'),
    template: s.text('The VM template.'),
    vmtype: s.choice('What the VM is tuned for.', ['desktop', 'server', 'high_performance']),
    cpu: s.object('The CPU topology.', {
      sockets: s.integer('Sockets.'),
      cores: s.integer('Cores per socket.'),
      threads: s.integer('Threads per core.'),
    }),
    memory: s.object('Memory.', { sizemb: s.integer('In MiB.'), guaranteedmb: s.integer('In MiB.') }),
    osdisksizegb: s.integer('In GiB.'),
    storagedomain: s.text('Where disks are kept.'),
    diskclone: s.flag('Whether the disk is copied in full.'),
    nics: s.list('Network adapters.', s.object('An adapter.', { vnicprofile: s.text('Its vNIC profile.') })),
  },
  ['template'],
);

const shturvalMachine = s.object('A claim on a host.', {
  nodeType: s.choice('The role in the cluster.', ['master', 'worker']),
  providerConfigName: s.text('The ShturvalProvider.'),
  hostSelector: s.object('Which hosts will do.', {
    matchLabels: s.stringMap('Labels that a host must have.'),
    matchExpressions: s.list(
      'Conditions on its labels.',
      s.object(
        'A condition.',
        {
          key: s.text('A label.'),
          operator: s.text('How to compare.'),
          values: s.strings('What to compare with.'),
        },
        ['key', 'operator'],
      ),
    ),
  }),
});

const basisMachine = s.object('A Basis Dynamix VM.', {
  cpu: s.integer('Cores.'),
  ram: s.integer('In MiB.'),
  bootDisk: s.integer('In GiB.'),
  image: s.text('The image.'),
  resourceGroup: s.text('The resource group.'),
  vins: s.text('The internal network.'),
  extNet: s.text('The external network.'),
});

/** One of each thing that a generated form must survive. */
const unknownMachine = s.object(
  'A machine of a provider that Nodedeck has never seen.',
  {
    plan: s.text('plan is the size of the machine.'),
    tier: s.choice('tier is how it is billed.', ['shared', 'dedicated']),
    backups: s.flag('backups turns nightly snapshots on.'),
    weight: { type: 'number', description: 'weight is its share of the host.' },
    swap: s.intOrString('swap is a size or a percentage.'),
    comment: s.text('comment is free text.', { nullable: true }),
    tags: s.stringMap('tags are put on the machine.'),
    volumes: s.list(
      'volumes are attached in this order.',
      s.object('A volume.', { name: s.text('Its name.'), size: s.integer('In GiB.', { minimum: 1 }) }, [
        'name',
      ]),
    ),
    boot: {
      ...s.object('boot is what it starts from.', {
        url: s.text('A disk image.'),
        snapshot: s.text('A snapshot.'),
      }),
      oneOf: [{ required: ['url'] }, { required: ['snapshot'] }],
    },
    extra: s.openObject('extra is passed on as it is.'),
  },
  ['plan'],
);

const IMAGE = 'ubuntu-2404-kube-v1.34.3';

/** Without `../shared/upstream`, only the four whose CRDs are ours. */
export const PROVIDER_FIXTURES: ProviderFixture[] = [
  ...upstream('vsphere', {
    name: 'vSphere',
    spec: {
      numCPUs: 4,
      memoryMiB: 16384,
      diskGiB: 40,
      template: IMAGE,
      cloneMode: 'fullClone',
      datacenter: 'dc1',
      datastore: 'ssd-1',
      resourcePool: 'kubernetes',
      folder: 'production',
      network: { devices: [{ networkName: 'VM Network', dhcp4: true }] },
    },
    edit: { label: 'Memory', text: '32 GB', path: ['memoryMiB'], value: 32768 },
  }),
  own('OVirtMachineTemplate', ovirtMachine, {
    name: 'oVirt',
    spec: {
      provider: 'engine',
      ovirtcluster: 'Default',
      template: IMAGE,
      vmtype: 'server',
      cpu: { sockets: 2, cores: 2, threads: 1 },
      memory: { sizemb: 8192, guaranteedmb: 4096 },
      osdisksizegb: 80,
      nics: [{ vnicprofile: 'ovirtmgmt' }],
    },
    edit: { label: 'CPU', text: '4', path: ['cpu', 'cores'], value: 4 },
  }),
  ...upstream('openstack', {
    name: 'OpenStack',
    spec: {
      flavor: 'm1.large',
      image: { filter: { name: IMAGE } },
      sshKeyName: 'operators',
      configDrive: true,
      identityRef: { type: 'Secret', name: 'cloud-config', cloudName: 'openstack' },
    },
    edit: { label: 'Flavor', text: 'm1.xlarge', path: ['flavor'], value: 'm1.xlarge' },
  }),
  own('ShturvalMachineTemplate', shturvalMachine, {
    name: 'Shturval',
    spec: {
      nodeType: 'worker',
      providerConfigName: 'metal',
      hostSelector: {
        matchLabels: { role: 'worker' },
        matchExpressions: [{ key: 'rack', operator: 'In', values: ['a', 'b'] }],
      },
    },
    edit: {
      label: 'Host role',
      text: 'infra',
      path: ['hostSelector', 'matchLabels', 'role'],
      value: 'infra',
    },
  }),
  ...upstream('yandex', {
    name: 'Yandex Cloud',
    spec: {
      platformID: 'standard-v3',
      zoneID: 'ru-central1-d',
      resources: { cores: 4, coreFraction: 100, memory: '8Gi' },
      bootDisk: { imageID: 'fd8image1', size: '50Gi', typeID: 'network-ssd' },
      networkInterfaces: [{ subnetID: 'subnet-1', hasPublicIP: false }],
    },
    edit: { label: 'Memory', text: '16', path: ['resources', 'memory'], value: '16Gi' },
  }),
  own('BasisMachineTemplate', basisMachine, {
    name: 'Basis Dynamix',
    spec: { cpu: 4, ram: 8192, bootDisk: 50, image: IMAGE, resourceGroup: 'production', vins: 'nodes' },
    edit: { label: 'Disk', text: '100Gi', path: ['bootDisk'], value: 100 },
  }),
  ...upstream('cloud-director', {
    name: 'VMware Cloud Director',
    spec: {
      catalog: 'kubernetes',
      template: IMAGE,
      sizingPolicy: 'large',
      diskSize: '20Gi',
      placementPolicy: '',
    },
    edit: { label: 'Disk', text: '40', path: ['diskSize'], value: '40Gi' },
  }),
  ...upstream('aws', {
    name: 'AWS',
    spec: {
      instanceType: 'm5.large',
      ami: { id: 'ami-0abc1234' },
      iamInstanceProfile: 'nodes',
      hostAffinity: 'default',
      sshKeyName: '',
      additionalTags: {},
    },
    edit: { label: 'Instance type', text: 'm5.xlarge', path: ['instanceType'], value: 'm5.xlarge' },
  }),
  ...upstream('azure', {
    name: 'Azure',
    spec: {
      vmSize: 'Standard_D2s_v5',
      identity: 'None',
      image: { computeGallery: { gallery: 'nodes', name: 'ubuntu-2404', version: '1.34.3' } },
      osDisk: { osType: 'Linux', cachingType: 'None', diskSizeGB: 128 },
      sshPublicKey: '',
    },
    edit: { label: 'VM size', text: 'Standard_D4s_v5', path: ['vmSize'], value: 'Standard_D4s_v5' },
  }),
  ...upstream('hetzner', {
    name: 'Hetzner Cloud',
    spec: { type: 'cpx32', imageName: IMAGE, placementGroupName: 'workers' },
    edit: { label: 'Server type', text: 'ccx33', path: ['type'], value: 'ccx33' },
  }),
  ...upstream('nutanix', {
    name: 'Nutanix',
    spec: {
      providerID: 'nutanix://production-m1',
      vcpuSockets: 2,
      vcpusPerSocket: 2,
      memorySize: '8Gi',
      systemDiskSize: '40Gi',
      image: { type: 'name', name: IMAGE },
      cluster: { type: 'name', name: 'rack-1' },
      subnet: [{ type: 'name', name: 'nodes' }],
    },
    edit: { label: 'Memory', text: '12 GB', path: ['memorySize'], value: '12Gi' },
  }),
  ...upstream('proxmox', {
    name: 'Proxmox',
    spec: {
      sourceNode: 'pve1',
      templateID: 100,
      full: true,
      format: 'qcow2',
      numSockets: 2,
      numCores: 2,
      memoryMiB: 16384,
      disks: { bootVolume: { disk: 'scsi0', sizeGb: 100 } },
      network: { networkDevices: [{ name: 'net0', bridge: 'vmbr0', model: 'virtio' }] },
    },
    edit: { label: 'VM template', text: '101', path: ['templateID'], value: 101 },
  }),
  own('AcmeMachineTemplate', unknownMachine, {
    name: 'Acme',
    spec: {
      plan: 'small',
      comment: null,
      swap: '10%',
      tags: {},
      volumes: [{ name: 'logs', size: 20 }, { name: 'data' }],
      boot: { snapshot: 'base' },
      extra: { agent: { enabled: 'on' } },
    },
    edit: { label: 'plan', text: 'large', path: ['plan'], value: 'large' },
  }),
];
