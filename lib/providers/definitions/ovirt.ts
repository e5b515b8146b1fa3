import { numberAt } from '@/lib/base/path';
import type { Provider } from '@/lib/providers/provider';
import { paths, problemIf } from '@/lib/providers/rules';

/** Also zVirt, HostVM, RED and ROSA Virtualization. The CRD is not public; the paths follow the vendor's chart. */
export const ovirt: Provider = {
  name: 'oVirt',
  kindPrefix: 'OVirt',
  parameters: [
    {
      label: 'CPU',
      role: 'cpus',
      unit: 'cores',
      paths: paths('cpu.cores'),
      help: 'Per socket. vCPUs are cores × sockets × threads.',
    },
    {
      label: 'Memory',
      role: 'memory',
      storedAs: 'MiB',
      paths: paths('memory.sizemb'),
      help: 'Of each machine.',
    },
    { label: 'Sockets', role: 'cpus', paths: paths('cpu.sockets'), help: 'Virtual sockets of each machine.' },
    { label: 'Threads', role: 'cpus', paths: paths('cpu.threads'), help: 'Per core.' },
    { label: 'Disk', role: 'disk', storedAs: 'GiB', paths: paths('osdisksizegb'), help: 'The OS disk.' },
    {
      label: 'VM template',
      role: 'image',
      paths: paths('template'),
      help: 'What machines are created from.',
    },
    {
      label: 'oVirt cluster',
      paths: paths('ovirtcluster'),
      help: 'The cluster of hosts that runs the machines.',
    },
    { label: 'vNIC profile', paths: paths('nics.0.vnicprofile'), help: 'The network of the first adapter.' },
    {
      label: 'Storage domain',
      paths: paths('storagedomain', 'storagedomainname', 'storageDomain'),
      help: 'Where disks are kept.',
    },
    {
      label: 'Disk clone',
      paths: paths('diskclone', 'diskClone'),
      help: 'Copy the disk of the VM template in full.',
    },
  ],
  problems: (spec) =>
    problemIf(
      (numberAt(spec, ['memory', 'guaranteedmb']) ?? 0) > (numberAt(spec, ['memory', 'sizemb']) ?? Infinity),
      ['memory', 'sizemb'],
      'Less than the guaranteed memory. Raise it, or lower memory.guaranteedmb under All fields.',
    ),
};
