import { type ApiVersion, type Crd, defineCrd, GROUPS } from '@/sandbox/crds/define';
import * as p from '@/sandbox/crds/parts';
import * as s from '@/sandbox/crds/schema';
import type { Schema } from '@/sandbox/crds/schema';

const device = s.object(
  'A network card.',
  {
    networkName: s.text('The network that it joins.'),
    dhcp4: s.flag('Takes an IPv4 address from DHCP.'),
    dhcp6: s.flag('Takes an IPv6 address from DHCP.'),
    ipAddrs: s.mayBeEmpty(s.strings('Fixed addresses. Not allowed in a template.')),
    nameservers: s.mayBeEmpty(s.strings('DNS servers.')),
  },
  ['networkName'],
);

const pciDevice = s.mayBeEmpty(
  s.object('A vGPU profile, or a vendor and a device.', {
    vGPUProfile: s.text('The vGPU profile.'),
    vendorId: s.integer('The PCI vendor ID, in decimal.'),
    deviceId: s.integer('The PCI device ID, in decimal.'),
  }),
);

function machineSpec(version: ApiVersion): Schema {
  const newer = version === 'v1beta2';
  const cloneMode = 'fullClone, or linkedClone, which keeps the disk size of the template.';
  const dataDisk = { name: s.text('Its name.'), sizeGiB: s.integer('Its size, in GiB.') };
  return s.object(
    'A virtual machine on vSphere.',
    {
      template: s.text('The VM template to clone.', { minLength: 1 }),
      cloneMode: newer ? s.choice(cloneMode, ['fullClone', 'linkedClone']) : s.text(cloneMode),
      server: s.text('The address of vCenter.'),
      thumbprint: s.text("The fingerprint of vCenter's certificate."),
      datacenter: s.text('The datacenter.'),
      datastore: s.text('The datastore for its disks.'),
      storagePolicyName: s.text('The storage policy for its disks.'),
      resourcePool: s.text('The resource pool.'),
      folder: s.text('The inventory folder.'),
      numCPUs: s.integer('The number of virtual CPUs.', newer ? { minimum: 2 } : {}),
      numCoresPerSocket: s.integer('How many of them share a socket.'),
      memoryMiB: s.integer('Memory, in MiB.', { format: 'int64' }),
      diskGiB: s.integer('The size of the system disk, in GiB.'),
      dataDisks: s.mayBeEmpty(
        s.list('Further disks.', s.object('A disk.', dataDisk, ['name', 'sizeGiB']), s.keyedBy('name')),
      ),
      pciDevices: s.mayBeEmpty(s.list('GPUs and other devices to pass through.', pciDevice)),
      network: s.object('Networking.', { devices: s.mayBeEmpty(s.list('Network cards.', device)) }, [
        'devices',
      ]),
      customVMXKeys: s.stringMap('Advanced settings of the virtual machine.'),
      hardwareVersion: s.text('The virtual hardware version, such as vmx-21.'),
      os: newer ? s.choice('The guest system.', ['Windows', 'Linux']) : s.text('Linux or Windows.'),
      powerOffMode: s.choice('How it is powered off.', ['hard', 'soft', 'trySoft']),
      providerID: s.text('Set by the provider. Not allowed in a template.'),
    },
    ['network', 'template'],
  );
}

export function vsphereCrds(version: ApiVersion): Crd[] {
  const common = { group: GROUPS.infrastructure, version };
  const machine = machineSpec(version);
  const cluster = s.openObject('The vCenter and the endpoint of a cluster.');
  return [
    defineCrd({ ...common, kind: 'VSphereCluster', spec: cluster }),
    defineCrd({
      ...common,
      kind: 'VSphereClusterTemplate',
      spec: p.templateOf(version, 'For a ClusterClass.', cluster),
    }),
    defineCrd({ ...common, kind: 'VSphereMachine', spec: machine }),
    defineCrd({
      ...common,
      kind: 'VSphereMachineTemplate',
      spec: p.templateOf(version, 'The size and image of the machines of a group.', machine),
    }),
  ];
}
