import { listAt, stringAt, valueAt, type Fields, type Path } from '@/lib/base/path';
import type { FieldProblem } from '@/lib/base/reading';
import { parseQuantity } from '@/lib/kube/quantity';
import type { Provider } from '@/lib/providers/provider';
import { isSet, itemPaths, paths, problemIf } from '@/lib/providers/rules';

const GIB = 2 ** 30;

function minimumProblems(spec: Fields, field: string, leastGiB: number): FieldProblem[] {
  const bytes = parseQuantity(valueAt(spec, [field])) ?? Infinity;
  return problemIf(bytes < leastGiB * GIB, [field], `Must be at least ${leastGiB} GiB.`);
}

/** An image, a cluster or a subnet is identified by the one field that its `type` names. */
function identifierProblems(spec: Fields, identifier: Path): FieldProblem[] {
  const type = stringAt(spec, [...identifier, 'type']);
  return ['name', 'uuid'].flatMap((field) =>
    problemIf(
      !!type && isSet(spec, [...identifier, field]) !== (field === type),
      [...identifier, field],
      field === type ? `Required, since type is ${type}.` : `Clear it, or set type to ${field}.`,
    ),
  );
}

function problems(spec: Fields): FieldProblem[] {
  return [
    ...minimumProblems(spec, 'memorySize', 2),
    ...minimumProblems(spec, 'systemDiskSize', 20),
    ...problemIf(
      isSet(spec, ['image']) === isSet(spec, ['imageLookup']),
      ['image', 'name'],
      'Give either an image or imageLookup, and not both.',
    ),
    ...[...paths('image', 'cluster', 'project'), ...itemPaths(spec, ['subnet'])].flatMap((identifier) =>
      identifierProblems(spec, identifier),
    ),
  ];
}

export const nutanix: Provider = {
  name: 'Nutanix',
  kindPrefix: 'Nutanix',
  parameters: [
    {
      label: 'CPU',
      role: 'cpus',
      unit: 'vCPU',
      paths: paths('vcpusPerSocket'),
      help: 'Per socket. A machine has this many times its sockets.',
    },
    { label: 'Sockets', role: 'cpus', paths: paths('vcpuSockets'), help: 'Virtual sockets of each machine.' },
    {
      label: 'Memory',
      role: 'memory',
      storedAs: 'quantity',
      paths: paths('memorySize'),
      help: 'At least 2 GiB.',
    },
    {
      label: 'Disk',
      role: 'disk',
      storedAs: 'quantity',
      paths: paths('systemDiskSize'),
      help: 'The system disk, of at least 20 GiB.',
    },
    {
      label: 'Image',
      role: 'image',
      paths: paths('image.name', 'image.uuid'),
      help: 'The image in Prism Central that machines boot from.',
    },
    {
      label: 'Prism Element',
      paths: paths('cluster.name', 'cluster.uuid'),
      help: 'The Nutanix cluster that runs the machines.',
    },
    {
      label: 'Subnet',
      paths: paths('subnet.0.name', 'subnet.0.uuid'),
      help: 'The network of the first adapter.',
    },
    { label: 'GPUs', paths: paths('gpus'), help: 'Each by its name or its device ID.' },
  ],
  problems,
  gpus(spec) {
    const { length } = listAt(spec, ['gpus']);
    return length > 0 ? { gpus: length, gpuResource: 'nvidia.com/gpu' } : undefined;
  },
};
