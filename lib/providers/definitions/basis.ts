import type { Provider } from '@/lib/providers/provider';
import { paths } from '@/lib/providers/rules';

/**
 * Neither the CRD nor a sample is public, so these paths are candidates, after the names in the platform's API.
 * A field that the live schema keeps elsewhere is still there under All fields.
 */
export const basis: Provider = {
  name: 'Basis Dynamix',
  kindPrefix: 'Basis',
  parameters: [
    {
      label: 'CPU',
      role: 'cpus',
      unit: 'vCPU',
      paths: paths('cpu', 'cores', 'cpu.cores'),
      help: 'Cores of each machine.',
    },
    {
      label: 'Memory',
      role: 'memory',
      storedAs: 'MiB',
      paths: paths('ram', 'memoryMib', 'memoryMiB', 'memoryMB'),
      help: 'Of each machine.',
    },
    {
      label: 'Disk',
      role: 'disk',
      storedAs: 'GiB',
      paths: paths('bootDisk', 'diskGib', 'diskGiB', 'diskSizeGB'),
      help: 'The boot disk.',
    },
    {
      label: 'VM template',
      role: 'image',
      paths: paths('image', 'imageName', 'template'),
      help: 'The image that machines boot from.',
    },
    {
      label: 'Resource group',
      paths: paths('resourceGroup', 'rgName', 'rgId'),
      help: 'Where machines are created.',
    },
    { label: 'ViNS', paths: paths('vins', 'vinsName', 'vinsId'), help: 'The internal network.' },
    {
      label: 'ExtNet',
      paths: paths('extNet', 'extnet', 'extNetName', 'extNetId'),
      help: 'The external network.',
    },
  ],
};
