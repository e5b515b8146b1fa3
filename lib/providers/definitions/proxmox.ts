import { numberAt, type Fields } from '@/lib/base/path';
import type { FieldProblem } from '@/lib/base/reading';
import type { Provider } from '@/lib/providers/provider';
import { isSet, paths, problemIf } from '@/lib/providers/rules';

const MEMORY_STEP_MIB = 8;

function problems(spec: Fields): FieldProblem[] {
  return [
    ...problemIf(
      (numberAt(spec, ['memoryMiB']) ?? 0) % MEMORY_STEP_MIB !== 0,
      ['memoryMiB'],
      `Must be a multiple of ${MEMORY_STEP_MIB} MiB.`,
    ),
    ...paths('format', 'storage').flatMap((path) =>
      problemIf(
        spec.full === false && isSet(spec, path),
        path,
        'Only a full clone takes this. Clear it, or set full to true.',
      ),
    ),
    ...problemIf(
      isSet(spec, ['templateID']) && !isSet(spec, ['sourceNode']) && !isSet(spec, ['templateSelector']),
      ['sourceNode'],
      'Name the Proxmox node that holds the VM template.',
    ),
  ];
}

/** IONOS's provider. Another one has a kind of the same name with other fields, which count as unknown. */
export const proxmox: Provider = {
  name: 'Proxmox',
  kindPrefix: 'Proxmox',
  parameters: [
    {
      label: 'CPU',
      role: 'cpus',
      unit: 'cores',
      paths: paths('numCores'),
      help: "Per socket. Leave empty to use the VM template's value.",
    },
    {
      label: 'Sockets',
      role: 'cpus',
      paths: paths('numSockets'),
      help: "Leave empty to use the VM template's value.",
    },
    {
      label: 'Memory',
      role: 'memory',
      storedAs: 'MiB',
      paths: paths('memoryMiB'),
      help: "Leave empty to use the VM template's value.",
    },
    {
      label: 'Disk',
      role: 'disk',
      storedAs: 'GiB',
      paths: paths('disks.bootVolume.sizeGb'),
      help: "It cannot be smaller than the VM template's disk.",
    },
    {
      label: 'Boot device',
      paths: paths('disks.bootVolume.disk'),
      suggestions: ['scsi0', 'virtio0', 'sata0', 'ide0'],
      help: 'The disk of the VM template that gets this size.',
    },
    {
      label: 'VM template',
      role: 'image',
      paths: paths('templateID'),
      help: 'The numeric ID of the template that machines are cloned from.',
    },
    {
      label: 'Source node',
      paths: paths('sourceNode'),
      help: 'The Proxmox node that holds the VM template.',
    },
    { label: 'Storage', paths: paths('storage'), help: 'Where the disks of a full clone are kept.' },
    {
      label: 'Bridge',
      paths: paths('network.networkDevices.0.bridge', 'network.default.bridge'),
      help: 'The network of the first adapter.',
    },
    {
      label: 'Template tags',
      paths: paths('templateSelector.matchTags'),
      help: 'They find the VM template when it has no ID here.',
    },
  ],
  controllerFields: paths('providerID'),
  sizedBy: paths('templateSelector.matchTags'),
  takesSizeFromImage: true,
  problems,
};
