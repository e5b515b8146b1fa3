import type { Provider } from '@/lib/providers/provider';
import { paths } from '@/lib/providers/rules';

export const cloudDirector: Provider = {
  name: 'VMware Cloud Director',
  kindPrefix: 'VCD',
  parameters: [
    {
      label: 'Sizing policy',
      role: 'sizeName',
      paths: paths('sizingPolicy'),
      help: 'Sets CPU and memory; the default policy when empty.',
    },
    {
      label: 'Disk',
      role: 'disk',
      storedAs: 'quantity',
      paths: paths('diskSize'),
      help: "Ignored when below the VM template's disk.",
    },
    { label: 'Catalog', paths: paths('catalog'), help: 'The catalog that holds the VM template.' },
    {
      label: 'VM template',
      role: 'image',
      paths: paths('template'),
      help: 'The vApp template that machines are created from.',
    },
  ],
  controllerFields: paths('providerID', 'bootstrapped'),
};
