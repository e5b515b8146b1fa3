import { listAt, numberAt, stringAt, type Fields } from '@/lib/kube/path';
import type { Gpus, Provider } from '@/lib/providers/provider';
import { isSet, itemPaths, paths, problemIf } from '@/lib/providers/rules';
import type { FieldProblem } from '@/lib/reading';

const NVIDIA_PCI_VENDOR = 0x10de;

const isLinkedClone = (spec: Fields): boolean => spec.cloneMode === 'linkedClone';

function pciProblems(spec: Fields): FieldProblem[] {
  return itemPaths(spec, ['pciDevices']).flatMap((device) => {
    const ids = ['deviceId', 'vendorId'].filter((key) => isSet(spec, [...device, key])).length;
    const expected = isSet(spec, [...device, 'vGPUProfile']) ? 0 : 2;
    return problemIf(ids !== expected, device, 'Give either vGPUProfile, or both deviceId and vendorId.');
  });
}

function problems(spec: Fields): FieldProblem[] {
  const hardwareVersion = stringAt(spec, ['hardwareVersion']);
  return [
    ...paths('guestSoftPowerOffTimeout', 'guestSoftPowerOffTimeoutSeconds').flatMap((timeout) =>
      problemIf(
        isSet(spec, timeout) && spec.powerOffMode !== 'trySoft',
        timeout,
        'Set powerOffMode to trySoft, or clear this time-out.',
      ),
    ),
    ...itemPaths(spec, ['network', 'devices']).flatMap((device) =>
      problemIf(
        listAt(spec, [...device, 'ipAddrs']).length > 0,
        [...device, 'ipAddrs'],
        'Machines cannot share fixed addresses. Use DHCP or addressesFromPools.',
      ),
    ),
    ...problemIf(
      !!hardwareVersion && !/^vmx-[1-9]\d?$/.test(hardwareVersion),
      ['hardwareVersion'],
      'Write vmx- and a number from 1 to 99, such as vmx-19.',
    ),
    ...pciProblems(spec),
  ];
}

function warnings(spec: Fields): string[] {
  const cpus = numberAt(spec, ['numCPUs']);
  const perSocket = numberAt(spec, ['numCoresPerSocket']);
  return [
    isLinkedClone(spec) &&
      isSet(spec, ['diskGiB']) &&
      'A linked clone keeps the disk size of its VM template. Set cloneMode to fullClone for Disk to count.',
    cpus === 1 && 'vSphere machines get at least 2 CPUs.',
    cpus &&
      perSocket &&
      cpus % perSocket !== 0 &&
      `${cpus} CPUs do not divide into sockets of ${perSocket} cores. Change CPU or numCoresPerSocket.`,
  ].filter((warning) => typeof warning === 'string');
}

function gpus(spec: Fields): Gpus | undefined {
  const { length } = listAt(spec, ['pciDevices']).filter(
    (device) => isSet(device, ['vGPUProfile']) || numberAt(device, ['vendorId']) === NVIDIA_PCI_VENDOR,
  );
  return length > 0 ? { gpus: length, gpuResource: 'nvidia.com/gpu' } : undefined;
}

export const vsphere: Provider = {
  name: 'vSphere',
  kindPrefix: 'VSphere',
  parameters: [
    {
      label: 'CPU',
      role: 'cpus',
      unit: 'vCPU',
      paths: paths('numCPUs'),
      help: 'Over all sockets; 2 when empty.',
    },
    {
      label: 'Memory',
      role: 'memory',
      storedAs: 'MiB',
      paths: paths('memoryMiB'),
      help: '2 GiB when empty.',
    },
    {
      label: 'Disk',
      role: 'disk',
      storedAs: 'GiB',
      paths: paths('diskGiB'),
      help: 'No smaller than the disk of the VM template.',
    },
    {
      label: 'VM template',
      role: 'image',
      paths: paths('template'),
      help: 'Name or inventory path of what machines are cloned from.',
    },
    { label: 'Datacenter', paths: paths('datacenter'), help: 'Where machines are created.' },
    { label: 'Datastore', paths: paths('datastore'), help: 'Where their disks are kept.' },
    { label: 'Resource pool', paths: paths('resourcePool'), help: 'Name or inventory path.' },
    { label: 'Folder', paths: paths('folder'), help: 'The VM folder, by name or inventory path.' },
    {
      label: 'Network name',
      paths: paths('network.devices.0.networkName'),
      help: 'The port group of the first adapter.',
    },
    {
      label: 'GPUs',
      paths: paths('pciDevices'),
      help: 'A vGPU profile, or the device and vendor IDs of a card to pass through.',
    },
  ],
  controllerFields: paths('providerID'),
  problems,
  warnings,
  gpus,
  ignoresDiskSize: isLinkedClone,
};
