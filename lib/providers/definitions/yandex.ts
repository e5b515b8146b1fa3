import { numberAt } from '@/lib/base/path';
import type { Provider } from '@/lib/providers/provider';
import { paths } from '@/lib/providers/rules';

export const yandex: Provider = {
  name: 'Yandex Cloud',
  kindPrefix: 'Yandex',
  parameters: [
    {
      label: 'CPU',
      role: 'cpus',
      unit: 'vCPU',
      paths: paths('resources.cores'),
      help: 'The platform decides which counts exist.',
    },
    {
      label: 'Memory',
      role: 'memory',
      storedAs: 'quantity',
      paths: paths('resources.memory'),
      help: 'Of each machine.',
    },
    {
      label: 'Disk',
      role: 'disk',
      storedAs: 'quantity',
      paths: paths('bootDisk.size'),
      help: 'The boot disk.',
    },
    {
      label: 'Image',
      role: 'image',
      paths: paths('bootDisk.imageID'),
      help: 'The ID of the image that machines boot from.',
    },
    {
      label: 'Disk type',
      paths: paths('bootDisk.typeID'),
      suggestions: ['network-ssd', 'network-hdd', 'network-ssd-nonreplicated', 'network-ssd-io-m3'],
      help: 'Of the boot disk.',
    },
    {
      label: 'Platform',
      paths: paths('platformID'),
      suggestions: ['standard-v1', 'standard-v2', 'standard-v3'],
      help: 'The processor generation.',
    },
  ],
  controllerFields: paths('providerID'),
  nameLimit: 57,
  gpus(spec) {
    const gpus = numberAt(spec, ['resources', 'gpus']);
    return gpus ? { gpus, gpuResource: 'nvidia.com/gpu' } : undefined;
  },
};
