import { listAt, numberAt, stringAt, type Fields } from '@/lib/base/path';
import type { Gpus, Provider } from '@/lib/providers/provider';
import { isSet, itemPaths, paths, problemIf } from '@/lib/providers/rules';
import type { FieldProblem } from '@/lib/base/reading';
import type { TemplateWarning } from '@/lib/providers/warnings';

const NVIDIA_PCI_VENDOR = 0x10de;

/** Without a mode, the provider makes a linked clone of any VM template that has a snapshot. */
const mayBeLinkedClone = (spec: Fields): boolean => spec.cloneMode !== 'fullClone';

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

function warnings(spec: Fields): TemplateWarning[] {
  const cpus = numberAt(spec, ['numCPUs']);
  const coresPerSocket = numberAt(spec, ['numCoresPerSocket']);
  const found: TemplateWarning[] = [];
  if (mayBeLinkedClone(spec) && isSet(spec, ['diskGiB']))
    found.push({
      kind: spec.cloneMode ? 'template/linked-clone-disk' : 'template/no-clone-mode',
      params: {},
    });
  if (cpus === 1) found.push({ kind: 'template/too-few-cpus', params: { least: 2 } });
  if (cpus && coresPerSocket && cpus % coresPerSocket !== 0)
    found.push({ kind: 'template/uneven-sockets', params: { cpus, coresPerSocket } });
  return found;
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
  ignoresDiskSize: mayBeLinkedClone,
};
